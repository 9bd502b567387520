# What may cross to Python. values/tree.py holds the same limits.

max_depth <- 100L
max_parts <- 1e6
max_bytes <- 2e9

refuse <- function(...) stop(errorCondition(paste0(...), class = "pyport_refusal"))

refuse_size <- function() {
  refuse("R's answer is past the limit of 2,000,000,000 bytes for one call. ",
         "Fetch it in parts, or write it to a file.")
}

# One level at a time, so that a small list which shares its parts is refused quickly.
# `visit` sees each level, and says which of its items to open.
check_limits <- function(x, visit = function(level) !vapply(level, stays_in_r, NA)) {
  level <- list(x)
  parts <- 1
  bytes <- 0
  for (depth in 0:max_depth) {
    # First, since a vector beside a pointer may be only a view of what that points to, as igraph's are.
    is_opened <- visit(level)
    types <- vapply(level, typeof, "")
    sizes <- element_bytes[match(types, atomic_kinds)]
    atomic <- !is.na(sizes)
    bytes <- bytes + sum(lengths(level[atomic]) * sizes[atomic])
    if (bytes > max_bytes) refuse_size()
    lists <- lapply(level[is_opened & types == "list"], unclass)
    count <- sum(as.numeric(lengths(lists)))
    if (count == 0) return(x)
    parts <- parts + count
    if (parts > max_parts) {
      refuse("R's answer has more than 1,000,000 nested parts. Use vectors or a data frame.")
    }
    level <- unlist(lists, recursive = FALSE, use.names = FALSE)
  }
  refuse("R's answer is nested more than ", max_depth, " levels deep. Flatten it.")
}

# Whether a value is vectors and lists all the way down, and small enough to cross.
is_data <- function(x) {
  if (is.atomic(x) && length(x) < 1e8) return(TRUE)
  only_data <- function(level) {
    if (!all(vapply(level, typeof, "") %in% c("NULL", atomic_kinds, "list"))) refuse("not data")
    TRUE
  }
  tryCatch({
    check_limits(x, only_data)
    TRUE
  }, pyport_refusal = function(refusal) FALSE)
}
