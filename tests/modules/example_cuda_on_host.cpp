#include "examples/life.cu"
