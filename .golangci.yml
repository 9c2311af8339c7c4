version: "2"

run:
  timeout: 20m

linters:
  default: standard
  enable:
    - bodyclose
    - depguard
    - errorlint
    - forbidigo
    - gocritic
    - lll
    - nolintlint
    - revive
    - rowserrcheck
    - unconvert
    - unparam
    - usetesting
  settings:
    forbidigo:
      forbid:
        - { pattern: '^(h|s|app)\.DB\b', msg: handlers call use cases }
        - { pattern: '\.LockCampaign$', msg: staff change a campaign through campaigns.Editor }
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
        # The groups of services/, which docs/architecture.md describes. A package that no rule names is a subject.
        vocabulary:
          list-mode: lax
          files: ["**/services/{input,problem,scoring,secret,spelling}/**", "!$test"]
          deny:
            - { pkg: daka/, desc: "the vocabulary knows only itself" }
          allow: [
            daka/services/input, daka/services/problem, daka/services/scoring, daka/services/secret, daka/services/spelling,
          ]
        plumbing:
          list-mode: lax
          files: ["**/services/{batch,confirm,lock,memo,paths,picture,redisurl,sheet,stale}/**", "!$test"]
          deny:
            - { pkg: daka/, desc: "plumbing knows nothing of campaigns" }
          allow: [
            daka/services/input, daka/services/problem, daka/services/sheet/internal,
          ]
        storage:
          list-mode: lax
          files: ["**/services/{board,store}/**", "!$test"]
          deny:
            - { pkg: daka/, desc: "storage knows no use case" }
          allow: [
            daka/services/batch, daka/services/scoring, daka/services/spelling,
          ]
        core:
          list-mode: lax
          files: ["**/services/{access,badges,campaigns,imports,ledger,once,privacy,survey,throttle}/**", "!$test"]
          deny:
            - { pkg: daka/, desc: "the core knows no subject" }
          allow: [
            daka/services/input, daka/services/problem, daka/services/scoring, daka/services/secret, daka/services/spelling,
            daka/services/batch, daka/services/confirm, daka/services/picture, daka/services/stale, daka/services/store,
            daka/services/access,
            daka/services/badges, daka/services/campaigns, daka/services/imports, daka/services/ledger, daka/services/once,
            daka/services/privacy, daka/services/survey, daka/services/throttle,
          ]
        test-helpers:
          files: ["$all", "!$test", "!**/services/{apptest,testenv}/**", "!**/handlers/webtest/**"]
          deny:
            - { pkg: daka/services/apptest, desc: only tests use it }
            - { pkg: daka/services/testenv, desc: only tests use it }
            - { pkg: daka/handlers/webtest, desc: only tests use it }
        scoring:
          list-mode: strict
          files: ["**/services/scoring/**", "!$test"]
          allow: [cmp, fmt, maps, math, slices, time]
  exclusions:
    generated: lax
    presets: [std-error-handling]
    rules:
      - linters: [forbidigo]
        text: handlers call use cases
        path-except: ^handlers/
      - linters: [forbidigo]
        path: _test\.go$|/webtest/
      - linters: [lll]
        source: "help:\""

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

formatters:
  enable: [gofmt]
