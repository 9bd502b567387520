# Learn which paths R code touches. That says which statement wrote a file, and, on a system that
# doesn't report them itself, which files a recording depends on.

files_touched <- new.env(parent = emptyenv())
files_written <- character()
files_are_watched <- FALSE
reports_files <- FALSE
watching_files <- FALSE

# Base readers all open one of these connections. Compiled readers (readr, data.table, readxl,
# haven) don't, but they look at the path first.
file_openers <- c("file", "gzfile", "bzfile", "xzfile", "unz")
file_probes <- list(file.exists = quote(c(...)), file.info = quote(c(...)),
                    normalizePath = quote(path), path.expand = quote(path))

replace_in_base <- function(name, replacement) {
  unlockBinding(name, baseenv())
  assign(name, replacement, envir = baseenv())
  lockBinding(name, baseenv())
}

# Have a base function call `note` first, with these arguments.
announce <- function(name, note, ...) {
  watched <- baseenv()[[name]]
  body(watched) <- call("{", as.call(list(note, ...)), body(watched))
  replace_in_base(name, watched)
}

absolute <- function(paths) as.character(ifelse(grepl("^[/~]", paths), path.expand(paths), file.path(getwd(), paths)))

watch_files <- function() {
  if (files_are_watched) return()
  files_are_watched <<- TRUE
  for (name in file_openers) announce(name, note_files, quote(description), quote(open))
  for (name in names(file_probes)) announce(name, note_files, file_probes[[name]], "")
}

stamp_of <- function(path) unlist(file.info(path, extra_cols = FALSE)[c("size", "mtime")])

note_files <- function(paths, mode) {
  if (!watching_files || !is.character(paths)) return()
  force(mode)
  watching_files <<- FALSE
  on.exit(watching_files <<- TRUE)
  paths <- paths[!is.na(paths) & nzchar(paths) & nchar(paths, "bytes") < 1000L & validUTF8(paths)]
  if (!length(paths)) return()
  paths <- absolute(paths)
  for (ignored in c(.libPaths(), R.home(), tempdir(), "/dev", "/proc", "/sys", "/etc", "/usr/share")) {
    paths <- paths[!startsWith(paths, paste0(ignored, "/"))]
  }
  writers <- if (length(paths)) writers_layout(sys.nframe())
  if (tracing) for (path in paths) note_touch(path, mode, writers)
  for (path in setdiff(paths, names(files_touched))) {
    # readr opens a file to see whether it is there, also one that it is about to replace.
    if (!is.null(writers) && !isTRUE(writers$append)) files_replaced <<- c(files_replaced, path)
    files_touched[[path]] <- list(stamp = stamp_of(path), mode = substr(mode, 1L, 1L))
  }
}

# A file that R itself made is an output, also when R reads it back.
take_files_read <- function() {
  paths <- sort(enc2utf8(names(files_touched)), method = "radix")
  for (path in paths) {
    before <- files_touched[[path]]
    changed <- !identical(before$stamp, stamp_of(path))
    if (before$mode %in% c("w", "a") || (changed && (before$mode != "r" || anyNA(before$stamp)))) {
      files_written <<- c(files_written, path)
    }
  }
  rm(list = paths, envir = files_touched)
  setdiff(paths[!dir.exists(paths)], files_written)
}
