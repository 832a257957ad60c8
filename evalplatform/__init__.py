import os

# Before NumPy loads. OpenBLAS's threads spin after each small product, on cores that saves need.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
