#!/usr/bin/env bash
# Lints all Python code with ruff, and checks the package's types with mypy.
set -euo pipefail
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/lib.sh"

if have micromamba; then need_python_linters; fi
PATH=$python_linters/bin:$PATH
need mypy "it checks the Python package's types" have mypy

if have ruff; then
	ruff check --no-cache .
else
	say "without micromamba or a ruff on the PATH, the Python code is not linted"
fi
mypy --strict --cache-dir /dev/null python/vkfx
