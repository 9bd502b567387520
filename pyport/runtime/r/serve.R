# Answer one request. The worker calls `answer` with its bytes and sends back the bytes it gets.

perform <- function(request) {
  switch(request$op,
    call = call_function(request$callee, request$values),
    eval = {
      if (length(request$values)) list2env(request$values, globalenv())
      run_code(request$code, "<text>")
    },
    source = {
      run_code(request$code, request$file)
      NULL
    },
    script = prepare_script(request),
    describe = describe_function(request$callee),
    trials = call_on_each(request$callee, request$values, request$seconds, request$rounding),
    calls = calls_made(request$callee, request$code, request$file, request$most),
    constants = constants_in(list(function_named(request$callee))),
    package = answer_about_package(request),
    save = saved_state(),
    restore = restore_state(request$values[[1L]]),
    reset = reset_state(request$folder),
    start = {
      set_up(request$collation)
      if (request$watch_files) {
        watch_files()
        watch_environment()
      }
      reports_files <<- request$watch_files
      c(describe_r(request$packages), if (request$for_script) list(`time zone` = Sys.getenv("TZ")))
    }
  )
}

answer <- function(bytes) {
  warnings_seen <<- character()
  current_statement <<- NULL
  calls <- NULL
  keep_calls <- function(failure) calls <<- sys.calls()
  failed <- function(failure) {
    reply(if (inherits(failure, "pyport_refusal")) {
      list(refusal = conditionMessage(failure))
    } else {
      list(error = describe_failure(failure, calls))
    })
  }
  tryCatch(withCallingHandlers({
    request <- decode(bytes)
    if (!is.null(attr(request, "released"))) release_handles(attr(request, "released"))
    watching_files <<- request$op != "start" && request$op != "reset"
    value <- perform(request)
    # No bytes tell the worker to enter R's main loop.
    if (request$op == "script") return(raw())
    if (!is.atomic(value) || length(value) > 1e8) check_limits(value)
    reply(list(value = value))
  }, warning = note_warning, error = keep_calls), error = failed)
}

reply <- function(outcome) {
  watching_files <<- FALSE
  if (length(warnings_seen)) outcome$warnings <- warnings_seen
  if (reports_files && length(files_touched)) outcome$files <- take_files_read()
  if (reports_files) outcome$asked <- take_environment()
  encode(outcome)
}
