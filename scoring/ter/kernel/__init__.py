"""The part of the engine that Numba compiles. It allocates nothing: the caller owns every array."""
