# Learn what R code asks of its surroundings, besides the content of files: environment variables,
# the time zone, and files that it looks for in vain. A recording depends on these.

variables_asked <- character()
files_missed <- character()
files_replaced <- character()
zone_readers <- c("as.POSIXct", "as.POSIXlt", "strptime", "Sys.timezone", "date")

watch_environment <- function() {
  given <- unclass(Sys.getenv())
  note_variables <- function(names, caller, call) {
    if (!watching_files) return()
    names <- as.character(names)
    watching_files <<- FALSE
    on.exit(watching_files <<- TRUE)
    # As sapply() and map() call it.
    is_passed_on <- is.symbol(call[[1L]]) && as.character(call[[1L]]) %in% c("FUN", ".f")
    if (!is_users(caller) && !is_passed_on) {
      names <- intersect(names, c("TZ", documented_words(caller), words_in(script$statement$code)))
    } else if (!length(names)) {
      names <- names(given)[names(given) %in% words_in(script$statement$code)]
    }
    # One that the code has set for itself says nothing of the machine.
    is_given <- vapply(names, function(name) identical(Sys.getenv(name, NA), unname(given[name])), NA)
    variables_asked <<- union(variables_asked, names[is_given])
  }
  note_zone <- function() if (watching_files) variables_asked <<- union(variables_asked, "TZ")
  note_missing <- function(paths, caller) {
    if (!watching_files || !is_users(caller) || !is.character(paths)) return()
    watching_files <<- FALSE
    on.exit(watching_files <<- TRUE)
    files_missed <<- union(files_missed, absolute(paths[!is.na(paths) & !file.exists(paths)]))
  }
  announce("Sys.getenv", note_variables, quote(x), quote(parent.frame()), quote(sys.call()))
  announce("file.exists", note_missing, quote(c(...)), quote(parent.frame()))
  for (name in zone_readers) announce(name, note_zone)
}

is_users <- function(env) !isNamespace(topenv(env)) && !identical(topenv(env), baseenv())

words_in <- function(code) unlist(strsplit(deparse(code), "[^[:alnum:]_.]+"))

# Packages read dozens of variables that describe the terminal or the machine. Those that are inputs
# are named among the defaults of a function that the user called.
documented_words <- function(caller) {
  at <- Position(function(frame) identical(frame, caller), sys.frames())
  if (is.na(at) || !is_users(sys.frame(sys.parents()[at]))) return()
  words_in(formals(sys.function(at)))
}

take_environment <- function() {
  on.exit(variables_asked <<- files_missed <<- files_replaced <<- character())
  list(variables = enc2utf8(variables_asked), missed = enc2utf8(files_missed), replaced = enc2utf8(files_replaced))
}
