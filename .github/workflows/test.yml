name: test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: make lint test

  # The tests that need runs on copies skip themselves here.
  macos:
    runs-on: macos-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: make test-portable

  record:
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: python -m pip install --constraint constraints.txt ".[test]"
      - run: python tests/platforms/record.py recorded
      - uses: actions/upload-artifact@v4
        with:
          name: recorded
          path: recorded

  # R does not run here, so it replays what Linux recorded.
  windows:
    needs: record
    runs-on: windows-latest
    timeout-minutes: 20
    env:
      PYPORT_RECORDED: recorded
      PYTHONSAFEPATH: "1" # test the installed package, and not the checkout's folder
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - uses: actions/download-artifact@v4
        with:
          name: recorded
          path: recorded
      - run: python -m pip install --constraint constraints.txt ".[test]" psutil
      - run: python -m pytest tests/platforms
      - run: pyport check --mode replay
