# Watch the files that a script sources.

# source() stays R's own, with all its options, but evaluates the watched form of each statement.
watch_sourced_files <- function() {
  watched_eval <- function(expr, envir) {
    sourcing <- parent.frame()
    if (tracing) expr <- quietly(sourced_statement(expr, sourcing))
    eval(expr, envir)
  }
  watching <- base::source
  environment(watching) <- list2env(list(eval = watched_eval, file = file_after_mark), parent = .BaseNamespaceEnv)
  replace_in_base("source", watching)
}

# A project saved on Windows may have byte order marks, at which source() would stop on Linux.
file_after_mark <- function(description, open = "", ..., encoding = getOption("encoding")) {
  is_plain <- encoding %in% c("native.enc", "UTF-8") && utils::file_test("-f", description) && file.size(description) >= 3
  is_marked <- is_plain && identical(readBin(description, "raw", 3L), as.raw(c(0xef, 0xbb, 0xbf)))
  file(description, open, ..., encoding = if (is_marked) "UTF-8-BOM" else encoding)
}

sourced_statement <- function(expr, sourcing) {
  if (is.null(sourcing$.pyport)) {
    state <- sourcing$.pyport <- new.env(parent = emptyenv())
    state$done <- 0L
    file <- sourcing$ofile
    if (is.character(file) && isTRUE(sourcing$chdir)) file <- basename(file)
    if (is.character(file) && file.exists(file) && !any(startsWith(normalizePath(file), c(.libPaths(), tempdir())))) {
      file <- normalizePath(file)
      lines <- read_lines(file)
      if (all(validUTF8(lines))) {
        state$statements <- parse(text = lines, keep.source = TRUE, srcfile = srcfilecopy(file, lines), encoding = "UTF-8")
        state$setting <- new_setting(file, state$statements)
        state$setting$depth <- open_depth()
      }
    }
  }
  state <- sourcing$.pyport
  i <- state$done <- state$done + 1L
  if (length(state$statements) != length(sourcing$exprs)) return(expr)
  code <- state$statements[[i]]
  setting <- placed(state$setting, attr(state$statements, "srcref")[[i]])
  seeds <<- c(seeds, seed_in(code))
  watch_statement(code, setting, displayed = TRUE)
}

# That of a statement which the running one has R evaluate.
open_depth <- function() {
  open <- frames[[length(frames)]]$open
  if (length(open)) open[[length(open)]]$point$depth + 1L else 0L
}
