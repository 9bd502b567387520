# See what the functions that make regression tables are given. They return text, or an object for
# another package to print, from which the numbers cannot be had again. adapters/tabulated.R reads
# their arguments.
#
# Each is watched in its own namespace, so that it makes no difference how the script calls it.

most_tables <- 200L
tables_made <- list()

watch_tabulators <- function() {
  for (package in names(tabulators)) local({
    package <- package
    watch <- function(...) for (name in tabulators[[package]]$names) watch_tabulator(name, package)
    if (isNamespaceLoaded(package)) watch() else setHook(packageEvent(package, "onLoad"), watch)
  })
}

watch_tabulator <- function(name, package) {
  home <- asNamespace(package)
  if (!is.function(watched <- home[[name]])) return()
  exit <- bquote(on.exit(.(end_table)(.pyport_table, returnValue()), add = TRUE))
  body(watched) <- call("{", bquote(.pyport_table <- .(begin_table)(.(package), environment())), exit, keeping_exit(body(watched), exit))
  unlockBinding(name, home)
  assign(name, watched, envir = home)
  lockBinding(name, home)
}

# The function's own on.exit() may replace the one that was added.
keeping_exit <- function(code, exit) {
  if (!is.call(code) || head_name(code) == "function" || !"on.exit" %in% all.names(code)) return(code)
  if (head_name(code) == "on.exit") return(call("{", code, exit))
  for (i in given_positions(code)) code[i] <- list(keeping_exit(code[[i]], exit))
  code
}

# The arguments are read first, since the function goes on to change them.
begin_table <- function(package, env) {
  if (!tracing) return(NULL)
  tabulator <- tabulators[[package]]
  names <- Filter(function(name) exists(name, env, inherits = FALSE) && !eval(call("missing", as.name(name)), env), tabulator$arguments)
  given <- sapply(names, function(name) eval(if (name == "...") quote(list(...)) else as.name(name), env), simplify = FALSE)
  parts <- quietly(keeping_seed(attempt(unname(tabulator$read(given)))))
  list2env(list(content = if (length(parts) == 1L) parts[[1L]] else if (length(parts)) parts, prints = isTRUE(tabulator$prints)))
}

end_table <- function(table, value) {
  if (is.null(table) || is.null(value) || isTRUE(table$has_ended)) return()
  table$has_ended <- TRUE
  if (!is.null(table$content)) tables_made <<- c(list(list(value = value, content = table$content)), utils::head(tables_made, most_tables))
  if (table$prints) quietly(show_table(table$content))
}

show_table <- function(content) {
  frame <- Find(function(frame) length(frame$open) > 0L, frames, right = TRUE)
  if (is.null(frame)) return()
  statement <- frame$open[[length(frame$open)]]
  snapshot <- if (is.null(content)) list(unreadable = "an R table that cannot be read", cost = table_cost) else list(value = content, cost = table_cost)
  reads <- c(frame$pending[seq_along(frame$pending) > statement$start], reads_of(statement$point, frame, statement$env))
  emit(statement$point, frame, statement$point$text, snapshot, reads, "shown", "value", FALSE)
}

# What a value stands for, if it is one of those tables or a data frame that has an adapter.
content_of <- function(value) {
  if (!is.object(value) && !is.character(value)) return(NULL)
  for (table in tables_made) if (identical(value, table$value)) return(table$content)
  if (is.data.frame(value) && holds_effects(value)) deferred(adapted(value)) else styled_table(value)
}

# The data behind a table that is formatted for a document. Rows that gt adds are in no data.
styled_table <- function(value) {
  is_plain_gt <- inherits(value, "gt_tbl") && !length(value[["_summary"]])
  data <- if (is_plain_gt) value[["_data"]] else if (inherits(value, "flextable")) value$body$dataset
  if (is.data.frame(data)) data
}
