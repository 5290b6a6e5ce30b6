# Sourced by .ci/full: what the tests of training in several processes need.
.venv/bin/pip install --quiet torch==2.13.0
.venv/bin/pip install --quiet -e '.[train]'
