"""`python -m bench` prints the speed figures, as ratios from this run. Name benchmarks to run only those."""

import importlib
import sys

SPEED = (
    "conversations",
    "tokens",
    "server_cost",
    "latency",
    "last_token",
    "data",
    "repaint",
    "router",
    "widgets",
    "decisions",
    "interfaces",
    "agent",
)
LONG = (
    "advice",
    "doubts",
    "formulas",
    "screen",
    "chart_libraries",
    "neighbours",
    "sources",
    "databases",
    "team",
    "analysis",
    "explaining",
    "documents",
    "files",
    "links",
    "crashes",
    "memory",
    "api_fuzz",
    "spec_fuzz",
)

if __name__ == "__main__":
    if unknown := set(sys.argv[1:]) - {*SPEED, *LONG}:
        sys.exit(f"There is no benchmark {unknown.pop()}. They are: {', '.join(SPEED + LONG)}.")
    for name in sys.argv[1:] or SPEED:
        module = importlib.import_module(f"bench.{name}")
        print(f"\n## {name}: {module.__doc__.splitlines()[0]}", flush=True)
        if module.main():  # a fuzzer returns its count of findings
            sys.exit(1)
