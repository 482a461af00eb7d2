BIN := .venv/bin
PYTHON ?= python3
UV := .uv/bin/uv

.PHONY: run test lint proto train-extra image k8s

run: .venv/.installed
	$(BIN)/retinue demo $(ARGS)

test: .venv/.installed-dev
	OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses 2 --dist loadfile $(ARGS)

lint: .venv/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/buf lint proto
	$(BIN)/buf format --diff --exit-code proto
	$(BIN)/buf breaking proto --against proto/released.binpb

proto: .venv/.installed-dev
	$(BIN)/python -m grpc_tools.protoc -Iproto --python_out=libs/core --pyi_out=libs/core \
		proto/retinue_core/events/v1/events.proto
	$(BIN)/buf breaking proto --against proto/released.binpb
	$(BIN)/buf build proto --exclude-source-info -o proto/released.binpb

# REGISTRY=registry.example.org/eyes names them for your own. It then lists all that a closed network must mirror.
image:
	image/build $(REGISTRY)

k8s:
	k8s/generate

# Several gigabytes, so only on request. Without it the training tests skip.
train-extra: .venv/.installed-dev
	.uv/bin/pip --python $(BIN)/python install --quiet --no-compile --editable ".[train]"

$(UV):
	$(PYTHON) -m venv .uv
	.uv/bin/pip install --quiet uv

.venv/.installed: pyproject.toml uv.lock | $(UV)
	$(UV) sync --locked --inexact --no-dev
	touch $@

.venv/.installed-dev: pyproject.toml uv.lock | $(UV)
	$(UV) sync --locked --inexact --extra cluster
	touch $@ .venv/.installed
