"""The part of the engine that Numba compiles. Only the process that builds it imports these modules.

The code works on raw pointers into arrays that its caller owns. It allocates nothing and raises
nothing, so its machine code needs neither Numba's runtime nor Python's.
"""
