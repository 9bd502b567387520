# What watched code calls as it runs. It stores facts, and never signals into the script.

tracing <- FALSE
events <- list()
frames <- list()
main_variables <- integer()
troubles <- character()
total_spent <- 0
shown_elements <- 0
# For each environment, by its address, the event that last gave each variable its value.
bindings <- new.env(parent = emptyenv())

# The script's own functions are compiled as they run. Compiling these would take longer than it saves.
trace_hook <- function(name, number, env, value) {
  if (!tracing) return()
  point <- points[[number]]
  if (name %in% c("enter", "leave")) force(value)
  if (name == "tap") {
    if (point$remaining == 0L) return(point$lost <- point$kind == "shown")
    point$remaining <- point$remaining - 1L
    if (length(revisions)) assign("value", value <- revised(value, point$text), envir = parent.frame())
  }
  quietly(on_hook(name, point, env, value))
}

# Apart from `trace_hook`, which runs with the compiler on and must be too short for it to bother.
on_hook <- function(name, point, env, value) {
  point$is_reached <- TRUE
  switch(name,
    tap = observe(point, env, value),
    begin = begin_statement(point, env),
    pause = close_statements(frame_of(env), point$depth),
    branch = note_condition(point, env, value),
    iterate = begin_iteration(point, env),
    end_loop = end_loop(point, env),
    enter = enter_function(point, env, value),
    leave = leave_function(env, value)
  )
}

quietly <- function(work) {
  jit <- .Internal(enableJIT(0L))
  tracing <<- FALSE
  on.exit({
    tracing <<- TRUE
    .Internal(enableJIT(jit))
  })
  failed <- function(failure) troubles <<- union(troubles, conditionMessage(failure))
  tryCatch(work, error = failed, warning = failed)
}

new_frame <- function(env, name = "", loops = integer()) {
  list2env(list(env = env, name = name, loops = loops, open = list(), pending = integer(), pending_at = integer(),
                latest = new.env(parent = emptyenv())), parent = emptyenv())
}

frame_of <- function(env) {
  for (frame in rev(frames)) if (identical(frame$env, env)) return(frame)
  frames[[length(frames)]]
}

bindings_of <- function(env) {
  address <- format.default(env)
  if (is.null(bindings[[address]])) bindings[[address]] <- new.env(parent = emptyenv())
  bindings[[address]]
}

home_of <- function(name, env) {
  while (!exists(name, env, inherits = FALSE)) {
    if (identical(env, globalenv()) || identical(env, emptyenv()) || isNamespace(env)) return(NULL)
    env <- parent.env(env)
  }
  env
}

reads_of <- function(point, frame, env) {
  reads <- unlist(mget(as.character(point$follows), frame$latest, ifnotfound = list(NULL)), use.names = FALSE)
  if (point$role == "function") return(reads)
  names <- c(point$names, point$calls)
  i <- 0L
  while ((i <- i + 1L) <= length(names)) {
    home <- home_of(names[i], env)
    if (is.null(home)) next
    event <- bindings_of(home)[[names[i]]]
    # An R6 object is read with all that has been assigned in it.
    object <- if (names[i] %in% c("self", "private")) format.default(home[[names[i]]]) else if (length(event)) events[[event]]$object
    if (length(object) == 1L) reads <- c(reads, unlist(as.list(bindings[[object]]), use.names = FALSE))
    if (is.null(event)) next
    if (isTRUE(events[[event]]$lazy) && names[i] %in% point$strict) event <- observe_argument(names[i], home, frame, event)
    reads <- c(reads, event)
    # A function reads its variables when it is called, watched or not.
    names <- union(names, points[[events[[event]]$point]]$free)
  }
  reads
}

emit <- function(point, frame, name, snapshot, reads, kind = point$kind, role = point$role, random = drew()) {
  # Finding what was read may observe an argument, which then comes first.
  force(reads)
  number <- length(events) + 1L
  events[[number]] <<- c(snapshot, list(
    point = point$number, kind = kind, role = role, name = name, reads = unique(as.integer(reads)), scope = frame$name,
    iteration = if (length(frame$loops)) frame$loops[[length(frame$loops)]] else 0L, random = random,
    draws = if (random) draws$taken
  ))
  if (!is.null(point$gate)) spend(point$gate, snapshot$cost)
  number
}

spend <- function(gate, cost) {
  gate$spent <- gate$spent + cost
  total_spent <<- total_spent + cost
  if (gate$spent > allowance || total_spent > total_allowance) gate$open <- FALSE
}

nothing <- list(unreadable = "nothing", cost = 1)

leave_pending <- function(frame, event, at) {
  if (length(frame$pending) < 2000L) {
    frame$pending <- c(frame$pending, event)
    frame$pending_at <- c(frame$pending_at, at)
  }
}

take_pending <- function(frame, wanted) {
  taken <- frame$pending[wanted]
  frame$pending <- frame$pending[!wanted]
  frame$pending_at <- frame$pending_at[!wanted]
  taken
}

observe <- function(point, env, value) {
  frame <- frame_of(env)
  inside <- frame$pending_at == 0L | (frame$pending_at > point$number & frame$pending_at <= point$last_inside)
  reads <- c(take_pending(frame, inside), reads_of(point, frame, env))
  event <- emit_value(point, frame, point$text, value, reads, point$kind)
  frame$latest[[as.character(point$number)]] <- event
  leave_pending(frame, event, point$number)
}

emit_value <- function(point, frame, name, value, reads, kind) {
  # What the user's own print method shows is observed there.
  if (kind == "shown" && is.object(value) && prints_itself(value)) kind <- "step"
  whole <- kind == "shown" || point$role %in% c("operand", "unrounded")
  if (whole) {
    shown_elements <<- shown_elements + if (is.data.frame(value)) prod(dim(value)) else length(unclass(value))
    whole <- shown_elements <= most_shown_elements
  }
  emit(point, frame, name, take_snapshot(value, whole), reads, kind, if (kind == "returned") "value" else point$role)
}

prints_itself <- function(value) {
  any(vapply(paste0("print.", class(value)), exists, NA, globalenv(), inherits = FALSE))
}

begin_statement <- function(point, env) {
  frame <- frame_of(env)
  close_statements(frame, point$depth)
  statement <- list2env(list(point = point, env = env, start = length(frame$pending)), parent = emptyenv())
  frame$open <- c(frame$open, statement)
}

# Observe what the statements at this depth or deeper have assigned, now that they have ended.
# `outcome` is the kind and the value of what the outermost one gave, if that is wanted.
close_statements <- function(frame, depth, outcome = NULL) {
  last <- NULL
  while ((count <- length(frame$open)) > 0L && frame$open[[count]]$point$depth >= depth) {
    statement <- frame$open[[count]]
    frame$open[[count]] <- NULL
    point <- statement$point
    reads <- c(take_pending(frame, seq_along(frame$pending) > statement$start), reads_of(point, frame, statement$env))
    last <- assign_targets(point, frame, statement$env, reads)
    if (count == 1L && !is.null(outcome)) {
      name <- if (outcome$kind == "returned") paste0(frame$name, "()") else if (length(last)) events[[last[1L]]]$name else point$text
      last <- emit_value(point, frame, name, outcome$value, if (length(last)) last[1L] else reads, outcome$kind)
    } else if (!length(last)) {
      last <- emit(point, frame, "", nothing, reads, "step", "effect")
    }
    statement$event <- last
    if (count > 1L) for (event in last) leave_pending(frame, event, point$number)
  }
  if (!length(frame$open)) take_pending(frame, rep(TRUE, length(frame$pending)))
  last
}

assign_targets <- function(point, frame, env, reads) {
  if (!length(point$targets)) return(integer())
  random <- drew()
  assigned <- integer()
  for (target in point$targets) {
    name <- label <- target$name
    home <- if (target$outer) home_of(name, parent.env(env)) else if (target$partial) home_of(name, env) else env
    if (is.null(home) || !exists(name, home, inherits = FALSE) || bindingIsActive(name, home)) next
    value <- get(name, home)
    if (is.environment(value) && length(target$field) && exists(target$field, value, inherits = FALSE)) {
      home <- value
      name <- target$field
      label <- paste0(label, "$", name)
      if (bindingIsActive(name, home)) next
      value <- get(name, home)
    }
    if (length(revisions)) assign(name, value <- revised(value, label), envir = home)
    snapshot <- take_snapshot(value)
    if (is.environment(value)) snapshot$object <- format.default(value)
    event <- emit(point, frame, label, snapshot, reads, "assigned", random = random)
    assign(name, event, envir = bindings_of(home))
    assigned <- c(assigned, event)
  }
  assigned
}

note_condition <- function(point, env, taken) {
  frame <- frame_of(env)
  reads <- c(take_pending(frame, frame$pending_at == 0L), reads_of(point, frame, env))
  frame$latest[[as.character(point$number)]] <- emit(point, frame, point$text, take_snapshot(taken), reads)
}

begin_iteration <- function(point, env) {
  frame <- frame_of(env)
  close_statements(frame, point$depth)
  key <- as.character(point$number)
  frame$loops[key] <- sum(frame$loops[key], 1L, na.rm = TRUE)
  if (point$role == "condition") return(note_condition(point, env, TRUE))
  sequence <- frame$latest[[as.character(point$follows[length(point$follows)])]]
  if (length(sequence) && isTRUE(events[[sequence]]$rows > 0)) point$gate$spent <- max(point$gate$spent, allowance - long_loop_allowance)
  assign_targets(point, frame, env, reads_of(point, frame, env))
}

# Of the iterations that were not watched, observe what they left.
end_loop <- function(point, env) {
  frame <- frame_of(env)
  close_statements(frame, point$depth)
  key <- as.character(point$number)
  if (!point$gate$open) {
    frame$loops[key] <- max(frame$loops[key], 1L, na.rm = TRUE)
    for (inner in points[point$number:point$last_inside]) {
      if (inner$kind == "assigned" && identical(inner$owner, point$owner)) {
        assign_targets(inner, frame, env, reads_of(inner, frame, env))
      }
    }
  }
  frame$loops <- frame$loops[names(frame$loops) != key]
}

# Arguments are promises, which must not be forced. Until one has been, the call stands for it.
enter_function <- function(point, env, caller) {
  outer <- frames[[length(frames)]]
  statement <- if (length(outer$open)) outer$open[[length(outer$open)]]
  frame <- new_frame(env, point$text, stats::setNames(utils::tail(outer$loops, 1L), rep("outer", min(length(outer$loops), 1L))))
  is_bare_call <- length(frames) == 1L && !length(outer$loops) && !length(statement$point$targets)
  frame$is_main <- point$gate$spent == 0 && (point$text == "main" || (is_bare_call && !length(point$parameters)))
  frames[[length(frames) + 1L]] <<- frame
  spend(point$gate, scalar_cost)
  own <- bindings[[format.default(env)]] <- new.env(parent = emptyenv())
  call <- NULL
  # What was drawn before the call, as by boot() for its statistic, is also the calling statement's.
  random <- drew()
  frame$drawn <- draws$taken
  for (name in point$parameters) {
    given <- if (name != "...") list(do.call(substitute, list(as.name(name), env)))
    if (length(given) && is.symbol(given[[1L]]) && nzchar(symbol <- as.character(given[[1L]]))) {
      home <- home_of(symbol, caller)
      if (!is.null(home) && !is.null(own[[name]] <- bindings_of(home)[[symbol]])) next
    }
    if (is.null(call)) {
      reads <- if (length(statement)) c(utils::tail(outer$pending, 8L), reads_of(statement$point, outer, statement$env))
      place <- if (length(statement)) statement$point else point
      call <- emit(place, outer, "", c(nothing, lazy = TRUE), reads, "step", "effect", random)
    }
    own[[name]] <- call
  }
  frame$caller <- outer
  frame$earlier <- length(outer$pending)
}

observe_argument <- function(name, home, frame, call) {
  if (name == "..." || !identical(home, frame$env) || eval(call("missing", as.name(name)), home)) return(call)
  point <- points[[events[[call]]$point]]
  later <- frame$caller$pending[seq_along(frame$caller$pending) > frame$earlier]
  event <- emit(point, frame$caller, name, take_snapshot(get(name, home)), c(events[[call]]$reads, later), "step", "argument", FALSE)
  assign(name, event, envir = bindings_of(home))
  event
}

leave_function <- function(env, value) {
  at <- Position(function(frame) identical(frame$env, env), frames, right = TRUE)
  if (is.na(at)) return()
  frame <- frames[[at]]
  frames <<- frames[seq_len(at - 1L)]
  on.exit(draws$pending <- union(frame$drawn, draws$pending))
  # A function that fails has no value, and its last statement may not have forced its arguments.
  if (inherits(value, "pyport_hook")) return()
  returned <- close_statements(frame, 0L, list(kind = "returned", value = value))
  for (event in returned) leave_pending(frames[[at - 1L]], event, 0L)
  if (frame$is_main) {
    finals <- final_events(env)
    for (name in names(finals)) {
      snapshot <- take_snapshot(env[[name]], whole = TRUE)
      events[[finals[[name]]]][c("value", "rows")] <<- list(snapshot$value, NULL)
    }
    main_variables[names(finals)] <<- finals
  }
}

# The event that last assigned each of an environment's variables.
final_events <- function(env) {
  finals <- unlist(as.list(bindings_of(env)))
  own <- vapply(names(finals), function(name) {
    events[[finals[[name]]]]$kind == "assigned" && events[[finals[[name]]]]$name == name && exists(name, env, inherits = FALSE)
  }, NA)
  finals[own]
}
