"""launch.py RANKS PROGRAM: runs PROGRAM RANKS on that many ranks, as the command tests launch."""

import sys

import harness

ranks, program = sys.argv[1:]
result = harness.execute([harness.MPIEXEC, "-n", ranks, program, ranks], cwd=None, env=None)
sys.stderr.write(result.stderr)
sys.exit(result.status != 0 or bool(harness.SANITIZER_REPORT.search(result.stderr)))
