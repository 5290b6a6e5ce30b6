# Sourced by .ci/full: lm-evaluation-harness, in an environment of its own, for the exported LFUD tasks.
export REBUT_TOOLS="${REBUT_TOOLS:-$PWD/.venv/tools}"
python3.11 -m venv "$REBUT_TOOLS/lm-eval"
"$REBUT_TOOLS/lm-eval/bin/pip" install --quiet torch==2.13.0
"$REBUT_TOOLS/lm-eval/bin/pip" install --quiet 'lm-eval[hf]>=0.4.13'
