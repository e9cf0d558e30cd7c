version: "2"

run:
  allow-parallel-runners: true
  build-tags: [apps, browsers, scaleout, soak]

linters:
  default: standard
  enable:
    - bidichk
    - bodyclose
    - copyloopvar
    - depguard
    - durationcheck
    - errorlint
    - forbidigo
    - gocheckcompilerdirectives
    - gocognit
    - gocritic
    - intrange
    - makezero
    - misspell
    - nolintlint
    - nosprintfhostport
    - reassign
    - revive
    - unconvert
    - usestdlibvars
    - wastedassign
  settings:
    depguard:
      rules:
        front-ends-never-see-the-browser:
          files: ["**/server/**", "**/methods/registry/**"]
          deny:
            - pkg: github.com/mxschmitt/playwright-go
              desc: only method families and browsermgr drive the browser
    errcheck:
      exclude-functions:
        - (*go.uber.org/zap.Logger).Sync
    forbidigo:
      analyze-types: true
      forbid:
        - pattern: ^testing\.\w+\.Skip(f|Now)?$
          msg: a test that cannot run must fail
    gocognit:
      min-complexity: 35
    misspell:
      ignore-rules: [cancelled, cancelling]
    nolintlint:
      require-explanation: true
      require-specific: true
  exclusions:
    presets: [std-error-handling]
    rules:
      - path: _test\.go
        linters: [bodyclose, gocognit]

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [browserd]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
