set positional-arguments

semigraph := "cargo run --release --quiet --"

# List the recipes
default:
    @just --list

# Run an experiment: `just run experiments/chapelle10.toml`
run *arguments:
    @cargo run --release -- run "$@"

# Run every test
test:
    cargo test --workspace

# Test the Python package; needs the packages of .ci/requirements.txt
test-python *arguments:
    .ci/python -m pytest crates/python "$@"

# Run the example notebook into target/tickets.html; needs the Python package and examples/tickets/requirements.txt
notebook:
    jupyter nbconvert --execute --to html --output-dir target examples/tickets/tickets.ipynb

# Check formatting and lints; needs ruff and mypy for the Python scripts
lint:
    .ci/lint

# Time whole commands beside their Python peers: `just bench`, or some parts as in `just bench exact grid`
bench *parts:
    cargo build --release --bins --examples
    python3 benches/run.py "$@"

# Install the last commit from git and from packages, and run it outside the checkout
install-check *arguments:
    .ci/install "$@"

# Regenerate the committed results of every shipped experiment
tables:
    for file in experiments/*.toml; do {{ semigraph }} run "$file" || exit; done

# Recompute shipped experiments (default: all) and compare with the committed results
nightly *experiments:
    #!/bin/sh
    [ $# -gt 0 ] || set -- experiments/*.toml
    status=0
    for file in "$@"; do
        {{ semigraph }} check "$file" --out "target/nightly/$(basename "$file" .toml)" || status=1
    done
    exit $status

# Start a one-node Slurm, run an experiment through it and compare with a local run
slurm experiment="quick":
    cargo build --release
    tests/slurm.sh target/release/semigraph "$1"

# Rewrite the generated part of docs/methods.md, and the Python estimators' stubs, from the parameter structs
reference:
    #!/bin/sh -e
    page=$(sed '/^## Methods$/q' docs/methods.md; cargo run --quiet -- list methods --markdown; for topic in Detectors Graphs Generators; do printf '\n## %s\n' $topic; cargo run --quiet -- list "$(echo $topic | tr A-Z a-z)" --markdown; done)
    printf '%s\n' "$page" > docs/methods.md
    stubs=$(.ci/python -m semigraph._registry)
    printf '%s\n' "$stubs" > crates/python/python/semigraph/_generated.pyi
