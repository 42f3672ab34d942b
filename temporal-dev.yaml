# Configures the Temporal server that Doorsill starts when TEMPORAL_ADDRESS is not set.
env:
  # Flags of `temporal server start-dev`, which reads them from here through `--env-file`.
  default:
    # The HTTP API, the metrics and the internal services bind to `ip` too. None of them asks for a login.
    ip: 127.0.0.1
    ui-ip: 127.0.0.1
    # Doorsill picks free ports when these are taken.
    port: 7233
    ui-port: 8233
    # Accepts three times as many workflow starts a second as the default journal.
    sqlite-pragma: journal_mode=WAL
    log-level: warn

  # Above, a flag can be given only once. Doorsill passes each of these as a `--dynamic-config-value`.
  dynamic-config:
    # The default poll rates double the latency of an ordinary activity.
    history.transferProcessorMaxPollRPS: 1000
    history.timerProcessorMaxPollRPS: 1000
    # A workflow's first task goes straight to the worker that started it.
    system.enableEagerWorkflowStart: true
    # With a backlog, tasks go by priority, and then each pull request, commit or agent gets an equal share.
    matching.enableFairness: true
    # Tasks that were waiting before that was on are still handed out, on servers where this is opt-in.
    matching.enableMigration: true
    # How often each party's place in line is saved. After a crash, new tasks pass those that came since then.
    matching.updateAckInterval: 5s
    # Tasks are ordered only within a partition, and one is ample here.
    matching.numTaskqueueWritePartitions: 1
    # Pause and reset of an activity, from the UI and the CLI, on servers where they are still opt-in.
    frontend.activityAPIsEnabled: true
    # Search attributes and namespaces made through the API can be used at once.
    system.forceSearchAttributesCacheRefreshOnRead: true
    system.namespaceCacheRefreshInterval: 1s
    # Otherwise the server reports its version and cluster ID to Temporal's update service.
    frontend.enableServerVersionCheck: false
