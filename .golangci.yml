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
        - { pattern: '\.LockCampaign$', msg: staff change a campaign through campaigns.Editor }
    lll:
      line-length: 140
      tab-width: 2
    depguard:
      # Imports run one way: cmd, handlers, views and jobs, then the groups of services. docs/architecture.md draws them.
      rules:
        handlers-and-views:
          files: ["**/handlers/**", "**/views/**", "**/static/**", "!**/handlers/webtest/**", "!$test"]
          deny:
            - { pkg: daka/services/storage, desc: "call a use case, and take types from the model" }
        views:
          files: ["**/views/**", "**/static/**"]
          deny:
            - pkg: daka/handlers
            - pkg: daka/jobs
            - { pkg: net/http, desc: views do no I/O }
        jobs-and-services:
          files: ["**/jobs/**", "**/services/**"]
          deny:
            - pkg: daka/handlers
            - pkg: daka/views
            - pkg: daka/static
            - pkg: github.com/labstack/echo
        sql:
          files: ["$all", "!**/services/storage/store/**", "!**/services/testkit/**", "!**/handlers/webtest/**", "!$test"]
          deny:
            - { pkg: database/sql, desc: all SQL is in services/storage/store }
        test-helpers:
          files: ["$all", "!$test", "!**/services/testkit/**", "!**/handlers/webtest/**"]
          deny:
            - { pkg: daka/services/testkit, desc: only tests use it }
            - { pkg: daka/handlers/webtest, desc: only tests use it }
        scoring:
          list-mode: strict
          files: ["**/services/domain/scoring/**", "!$test"]
          allow: [cmp, fmt, maps, math, slices, time, daka/services/platform/civil]
        # One rule for each group of services, which lists the groups that it may import.
        platform:
          list-mode: lax
          files: ["**/services/platform/**", "!$test"]
          deny: &other-groups [{ pkg: daka/, desc: see the map in docs/architecture.md }]
          allow: [daka/services/platform/]
        domain:
          list-mode: lax
          files: ["**/services/domain/**", "!$test"]
          deny: *other-groups
          allow: [daka/services/platform/, daka/services/domain/]
        storage:
          list-mode: lax
          files: ["**/services/storage/**", "!$test"]
          deny: *other-groups
          allow: [daka/services/platform/, daka/services/domain/, daka/services/storage/]
        core:
          list-mode: lax
          files: ["**/services/core/**", "!$test"]
          deny: *other-groups
          allow: [daka/services/platform/, daka/services/domain/, daka/services/storage/, daka/services/core/]
        boards:
          list-mode: lax
          files: ["**/services/boards/**", "!$test"]
          deny: *other-groups
          allow: [
            daka/services/platform/, daka/services/domain/, daka/services/storage/, daka/services/core/,
            daka/services/boards/,
          ]
        activity:
          list-mode: lax
          files: ["**/services/activity/**", "!$test"]
          deny: *other-groups
          allow: [
            daka/services/platform/, daka/services/domain/, daka/services/storage/, daka/services/core/,
            daka/services/activity/,
          ]
        staff:
          list-mode: lax
          files: ["**/services/staff/**", "!$test"]
          deny: *other-groups
          allow: [
            daka/services/platform/, daka/services/domain/, daka/services/storage/, daka/services/core/,
            daka/services/staff/,
          ]
        school:
          list-mode: lax
          files: ["**/services/school/**", "!$test"]
          deny: *other-groups
          allow: [
            daka/services/platform/, daka/services/domain/, daka/services/storage/, daka/services/core/,
            daka/services/boards/, daka/services/activity/, daka/services/staff/, daka/services/school/,
          ]
        outcome:
          list-mode: lax
          files: ["**/services/outcome/**", "!$test"]
          deny: *other-groups
          allow: [
            daka/services/platform/, daka/services/domain/, daka/services/storage/, daka/services/core/,
            daka/services/boards/, daka/services/activity/, daka/services/outcome/,
          ]
        partner:
          list-mode: lax
          files: ["**/services/partner/**", "!$test"]
          deny: *other-groups
          allow: [
            daka/services/platform/, daka/services/domain/, daka/services/storage/, daka/services/core/,
            daka/services/boards/, daka/services/activity/, daka/services/outcome/, daka/services/partner/,
          ]
        family:
          list-mode: lax
          files: ["**/services/family/**", "!$test"]
          deny: *other-groups
          allow: [
            daka/services/platform/, daka/services/domain/, daka/services/storage/, daka/services/core/,
            daka/services/boards/, daka/services/activity/, daka/services/school/, daka/services/partner/, daka/services/family/,
          ]
        ops:
          list-mode: lax
          files: ["**/services/ops/**", "!$test"]
          deny: *other-groups
          allow: [
            daka/services/platform/, daka/services/domain/, daka/services/storage/, daka/services/core/,
            daka/services/boards/, daka/services/activity/, daka/services/outcome/, daka/services/school/, daka/services/ops/,
          ]
  exclusions:
    generated: lax
    presets: [std-error-handling]
    rules:
      - linters: [forbidigo]
        path: _test\.go$|/webtest/
      - linters: [lll]
        source: "help:\""

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

formatters:
  enable: [gofmt]
