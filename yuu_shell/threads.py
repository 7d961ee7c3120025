"""The one budget of threads: final decode first, then partials, generation and prefill."""

# The model server yields to the recogniser and the window whenever they want a core.
MODEL_NICENESS = 10
SPINS = "GOMP_SPINCOUNT"
QUIET_POOLS = {
    # numpy's matrices are small here, and OpenBLAS's spinning workers would take the decoder's core.
    "OPENBLAS_NUM_THREADS": "1",
    # The recogniser's threads sleep soon when one of them is held up. Left spinning, beside a busy program they take
    # ten times as long; and with no spinning at all, half as long again on an idle machine.
    SPINS: "1000",
}


def cores() -> int:
    """The cores that this process may use. Beyond two, hyperthreads add nothing to matrix work."""
    import psutil

    process = psutil.Process()
    allowed = len(process.cpu_affinity()) if hasattr(process, "cpu_affinity") else psutil.cpu_count() or 1
    return min(allowed, max(2, psutil.cpu_count(logical=False) or allowed))


def for_recogniser() -> int:
    """For each of the two decodes that can run at once, a final and a partial."""
    return max(1, min(4, cores() // 2))


def for_careful_recogniser() -> int:
    """With every core, its threads would wait on each other whenever the window wants one."""
    return max(1, min(6, cores() - 1))


def for_generation() -> int:
    """One core stays free: llama.cpp's threads spin on each other, and crawl when one of them is held up."""
    return max(1, min(8, cores() - 1))


def for_prefill() -> int:
    return min(16, cores())
