# What each assignment in a statement writes and reads, from R's own parse tree.

# A read is a variable, or a variable and one of its columns joined by this.
column_mark <- "\n"

head_name <- function(expression) {
  if (!is.call(expression)) return("")
  head <- expression[[1L]]
  if (is.call(head) && head_name(head) %in% c("::", ":::")) head <- head[[3L]]
  if (is.symbol(head)) as.character(head) else ""
}

parts_of <- function(expression) {
  parts <- as.list(expression)
  parts[!vapply(parts, function(part) identical(part, quote(expr = )), NA)]
}

# The column in `d$a`, `d[["a"]]` and `d[, "a"]`, or NULL.
column_of <- function(expression) {
  head <- head_name(expression)
  if (!head %in% c("$", "[[", "[") || !is.symbol(expression[[2L]])) return(NULL)
  last <- as.list(expression)[length(expression)]
  if (head == "$" || (is.character(last[[1L]]) && length(last[[1L]]) == 1L)) as.character(last[[1L]])
}

reads_in <- function(expression) {
  if (is.symbol(expression)) return(as.character(expression))
  if (!is.call(expression) && !is.pairlist(expression)) return(character())
  head <- head_name(expression)
  if (head %in% c("::", ":::")) return(as.character(expression[[3L]]))
  if (head == "function") {
    body <- expression[[3L]]
    local <- c(names(expression[[2L]]), local_variables(body))
    reads <- c(reads_in(expression[[2L]]), reads_in(body))
    return(reads[!sub(paste0(column_mark, ".*"), "", reads) %in% local])
  }
  column <- column_of(expression)
  if (!is.null(column)) {
    rows <- if (head == "[") unlist(lapply(parts_of(expression)[-(1:2)], reads_in))
    return(c(paste0(as.character(expression[[2L]]), column_mark, column), rows))
  }
  if (head %in% c("$", "@")) return(reads_in(expression[[2L]]))
  unique(as.character(unlist(lapply(parts_of(expression), reads_in))))
}

# Names that a function body binds before it reads them.
local_variables <- function(body) {
  local <- character()
  read <- character()
  for (step in assignments_in(body, 0L, character(), FALSE)) {
    read <- c(read, sub(paste0(column_mark, ".*"), "", step$reads))
    if (!step$partial && !step$target %in% read) local <- c(local, step$target)
  }
  local
}

# Functions called, arguments named and components taken: what kind of computation this is.
words_in <- function(expression) {
  if (!is.call(expression)) return(character())
  own <- c(head_name(expression), column_of(expression), names(expression))
  if (own[1L] == "$") own <- c(own, as.character(expression[[3L]]))
  if (own[1L] %in% c("[", "[[")) own <- c(own, unlist(Filter(is.character, parts_of(expression))))
  unique(c(own[nzchar(own)], unlist(lapply(parts_of(expression), words_in), use.names = FALSE)))
}

# Numbers given straight to a gamma or exponential function, any of which may be a rate.
rates_in <- function(expression) {
  if (!is.call(expression)) return(numeric())
  parts <- unname(parts_of(expression))
  constant <- function(part) is.numeric(part) || (is.call(part) && all(all.names(part) %in% c("/", "(")))
  own <- if (grepl("^[qr](gamma|exp)$", head_name(expression))) lapply(Filter(constant, parts), eval, baseenv())
  as.numeric(unlist(c(own, lapply(parts, rates_in))))
}

assignment <- function(target, value, line, context, in_loop, role = "value") {
  partial <- is.call(target)
  column <- NULL
  reads <- c(reads_in(value), context)
  while (is.call(target) && length(target) > 1L) {
    column <- column_of(target)
    if (head_name(target) != "$") reads <- c(reads, unlist(lapply(parts_of(target)[-(1:2)], reads_in)))
    # `d$a <- 1` replaces the column, where `d$a[2] <- 1` keeps some of it.
    if (is.null(column) || head_name(target) == "[") partial <- NA
    target <- target[[2L]]
  }
  if (!is.symbol(target) && !is.character(target)) return(list())
  name <- as.character(target)
  if (is.na(partial)) reads <- c(reads, paste(c(name, column), collapse = column_mark))
  list(list(target = name, column = as.character(column), partial = !isFALSE(partial), line = line,
            reads = unique(unname(reads)), words = words_in(value), rates = rates_in(value),
            in_loop = in_loop, role = if (head_name(value) == "function") "function" else role))
}

# `context` holds what decides whether, and how often, the code runs.
assignments_in <- function(expression, line, context, in_loop) {
  inside <- function(parts, more = NULL, loop = in_loop) {
    do.call(c, unname(lapply(parts, assignments_in, line, c(context, more), loop)))
  }
  head <- head_name(expression)
  if (!is.call(expression) || head %in% c("function", "~", "quote", "local", "within", "with")) {
    return(list())
  }
  parts <- parts_of(expression)[-1L]
  switch(head,
    "{" = do.call(c, lapply(seq_along(parts), function(i) {
      srcref <- attr(expression, "srcref")[[i + 1L]]
      assignments_in(parts[[i]], if (is.null(srcref)) line else srcref[[1L]], context, in_loop)
    })),
    "<-" = , "=" = , "<<-" = c(inside(parts[2L]), assignment(parts[[1L]], parts[[2L]], line, context, in_loop)),
    "for" = c(assignment(parts[[1L]], parts[[2L]], line, context, FALSE, "counter"),
              inside(parts[3L], reads_in(parts[[2L]]), TRUE)),
    "while" = inside(parts, reads_in(parts[[1L]]), TRUE),
    "repeat" = inside(parts, NULL, TRUE),
    "if" = inside(parts, reads_in(parts[[1L]])),
    inside(parts)
  )
}
