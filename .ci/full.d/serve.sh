# Sourced by .ci/full: installs the outside tools that the tests of the server and the integrations drive.
# Each Python tool gets its own environment, with Rebut beside it, as it would in a user's project.
export REBUT_TOOLS="${REBUT_TOOLS:-$PWD/.venv/tools}"
mkdir -p "$REBUT_TOOLS"

for tool in 'deepeval>=4' inspect-ai schemathesis; do
  environment="$REBUT_TOOLS/${tool%%>*}"
  python3.11 -m venv "$environment"
  if [ "$tool" = schemathesis ]; then
    "$environment/bin/pip" install --quiet "$tool"
  else
    "$environment/bin/pip" install --quiet "$tool" -e .
  fi
done

python3.11 -m venv "$REBUT_TOOLS/sdks"
"$REBUT_TOOLS/sdks/bin/pip" install --quiet anthropic google-genai langchain-core -e .

python3.11 -m venv "$REBUT_TOOLS/agents"
"$REBUT_TOOLS/agents/bin/pip" install --quiet openai-agents 'langchain>=1' langchain-openai -e .

[ -x "$REBUT_TOOLS/node/bin/node" ] || micromamba create --quiet -y -p "$REBUT_TOOLS/node" -c conda-forge 'nodejs=22'
PATH="$REBUT_TOOLS/node/bin:$PATH" npm install --prefix "$REBUT_TOOLS/promptfoo" \
  --ignore-scripts --no-audit --no-fund --no-update-notifier --silent promptfoo

.venv/bin/pip install --quiet playwright
command -v chromium >/dev/null || { apt-get update -qq && apt-get install -y -qq chromium; }
