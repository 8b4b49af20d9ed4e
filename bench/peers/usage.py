"""Reports this process's own CPU time and peak memory when it exits, as usage.mjs does for Node."""
import atexit
import json
import resource


@atexit.register
def report():
    used = resource.getrusage(resource.RUSAGE_SELF)
    with open("usage.json", "w") as file:
        json.dump({"cpu": used.ru_utime + used.ru_stime, "megabytes": used.ru_maxrss / 1024}, file)
