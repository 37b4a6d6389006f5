# Checks the notes on every push and pull request, and publishes the default branch if all is verified.
# Once, in the repository's Settings > Pages, set Source to "GitHub Actions".
name: Notes

on:
  push:
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
          cache: pip
      - name: Install sphinx-docalc
        run: |
          pip install -r requirements.txt
          if ! command -v docalc; then
            echo "::error file=requirements.txt::Add the line that says where to install sphinx-docalc from."
            exit 1
          fi
      - name: Check
        run: docalc check --format github
      - name: Build
        run: docalc build -o _build/html
      - uses: actions/upload-pages-artifact@v4
        with:
          path: _build/html

  publish:
    needs: check
    if: github.event_name != 'pull_request' && github.ref_name == github.event.repository.default_branch
    runs-on: ubuntu-latest
    concurrency: pages
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v4
