# Each target makes the virtual environment and installs what it needs.
PYTHON ?= python3
VENV ?= .venv
BIN = $(VENV)/bin

.PHONY: demo test test-scripts test-slow test-installs test-lowest lint bench orderings game

demo: $(VENV)/.cardsim
	$(BIN)/cardsim run configs/demo.yaml

# Tests start cardsim hundreds of times. Where Python writes no bytecode by itself, each start would compile it all.
# Work stealing keeps a file's tests together, so that their fixtures are made once.
test: $(VENV)/.extra-test
	$(BIN)/python -m compileall -q src
	$(BIN)/python -m tests.compile_kernels
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist worksteal

# Every sample script beside Debian's dealer, on more seeds and deals; and drawn directly beside dealt plainly.
test-scripts: $(VENV)/.extra-test
	ALL_SCRIPTS=1 $(BIN)/pytest tests/games/bridge/script/test_against_debian.py tests/games/bridge/direct/test_direct.py

# The published counts that take long.
test-slow: $(VENV)/.extra-test
	SLOW=1 $(BIN)/pytest tests/games/arithmetic/test_published.py

# The wheel, the source package, git and each extra, each in a clean environment. CHECKS names some of them.
test-installs:
	$(PYTHON) .ci/installs.py $(CHECKS)

# The lower bound of every dependency. Those releases need PYTHON to be 3.11.
test-lowest:
	$(PYTHON) .ci/installs.py lowest

lint: $(VENV)/.extra-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: $(VENV)/.extra-test
	-$(BIN)/pip install --quiet eval7 poker-equity
	$(BIN)/python -m compileall -q src
	$(BIN)/python -m benchmarks $(ROWS)

# The equities behind top percentages, which are kept in the package. It takes about a quarter of an hour.
orderings: $(VENV)/.cardsim
	$(BIN)/python data/orderings.py

# The arithmetic game as one file, dist/cardsim-game, for people with no Python.
NOT_IN_GAME = cardsim.api cardsim.runs cardsim.games.bridge cardsim.games.poker cardsim.query \
	click joblib llvmlite numba numpy pandas psutil pyarrow rich scipy yaml ssl _hashlib
game: $(VENV)/.extra-game
	$(BIN)/pyinstaller --onefile --noconfirm --log-level WARN --name cardsim-game --specpath build --paths src \
		$(addprefix --exclude-module ,$(NOT_IN_GAME)) src/cardsim/gui/__main__.py

$(BIN)/pip:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.cardsim: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable .
	touch $@

$(VENV)/.extra-%: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable '.[$*]'
	touch $@
