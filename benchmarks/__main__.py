import os

# Libraries read these as they load. A race that wants threads asks topictk or the peer for them.
for _library in ("OMP", "OPENBLAS", "MKL", "NUMBA", "RAYON"):
    os.environ[f"{_library}_NUM_THREADS"] = "1"

if __name__ == "__main__":
    from benchmarks.command import app

    app()
