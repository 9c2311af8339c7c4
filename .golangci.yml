version: "2"

run:
  timeout: 20m

linters:
  default: standard
  enable:
    - bodyclose
    - depguard
    - errorlint
    - gocritic
    - lll
    - nolintlint
    - revive
    - rowserrcheck
    - unconvert
    - unparam
    - usetesting
  settings:
    lll:
      line-length: 140
      tab-width: 2
    depguard:
      # Imports run one way: cmd, handlers, views, jobs, services, and then the services' own foundations.
      rules:
        views:
          files: ["**/views/**", "**/static/**"]
          deny:
            - pkg: daka/handlers
            - { pkg: net/http, desc: views do no I/O }
            - { pkg: database/sql, desc: views do no I/O }
        jobs-and-services:
          files: ["**/jobs/**", "**/services/**"]
          deny:
            - pkg: daka/handlers
            - pkg: daka/views
            - pkg: daka/static
            - pkg: github.com/labstack/echo
        services:
          files: ["**/services/**"]
          deny:
            - pkg: daka/jobs
        sql:
          files: ["$all", "!**/services/store/**", "!**/services/testenv/**", "!$test"]
          deny:
            - { pkg: database/sql, desc: all SQL is in services/store }
        foundations:
          list-mode: lax
          files:
            - "**/services/{store,board,lock,sheet,input,spelling,secret,memo,batch,problem,stale}/**"
            - "!$test"
          deny:
            - { pkg: daka/, desc: foundations know no use case }
          allow:
            - daka/services/batch
            - daka/services/input
            - daka/services/problem
            - daka/services/scoring
            - daka/services/secret
            - daka/services/sheet/internal
            - daka/services/spelling
        scoring:
          list-mode: strict
          files: ["**/services/scoring/**", "!$test"]
          allow: [cmp, fmt, maps, math, slices, time]
  exclusions:
    generated: lax
    presets: [std-error-handling]
    rules:
      - linters: [lll]
        source: "help:\""

formatters:
  enable: [gofmt]
