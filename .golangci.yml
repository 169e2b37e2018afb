version: "2"

run:
  tests: true
  allow-serial-runners: true

linters:
  default: standard
  enable:
    - copyloopvar
    - durationcheck
    - errname
    - errorlint
    - gocritic
    - intrange
    - lll
    - misspell
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usetesting
    - wastedassign
  exclusions:
    rules:
      # cgo writes 0 == 0 for each pointer that it checks.
      - path: (examples/embed|cmd/libvkfx)/
        linters: [gocritic]
        text: dupSubExpr
      # Its functions have C's names.
      - path: cmd/libvkfx/
        linters: [revive, staticcheck]
        text: underscores
  settings:
    errcheck:
      exclude-functions:
        # Outputs are closed by internal/files/outfile, which checks; the rest are only read.
        - (*os.File).Close
        - (io/fs.File).Close
        # A failed write to the terminal has nowhere to be reported.
        - fmt.Fprint
        - fmt.Fprintf
        - fmt.Fprintln
    # Aim for 120 columns. The rest is slack, so that a line is not broken for one word.
    lll:
      line-length: 130
    # misspell has no locale set, so it accepts both "colour" in prose and "color" in names.
    nolintlint:
      require-explanation: true
      require-specific: true

formatters:
  enable:
    - gofmt

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
