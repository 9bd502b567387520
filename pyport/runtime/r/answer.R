# The trace of a script, as it is sent and recorded.

most_rds_bytes <- 2e8
most_packaged_cells <- 5e5
touches <- new.env(parent = emptyenv())

# A file was written by the statement that touched it last before it changed.
note_touch <- function(path, mode = "", writers = NULL) {
  stamp <- stamp_of(path)
  touch <- touches[[path]]
  if (!is.null(touch) && !identical(touch$stamp, stamp)) touch$writers <- utils::tail(c(touch$writers, touch$last), 50L)
  open <- frames[[length(frames)]]$open
  touches[[path]] <- list(stamp = stamp, last = if (length(open)) open[[length(open)]] else list(list()), writers = touch$writers,
                          is_new = if (is.null(touch)) anyNA(stamp) else touch$is_new,
                          layout = layout_after(touch$layout, writers, mode, stamp[["size"]]))
}

# runtime/outputs.py adds the content of each.
written_files <- function() {
  for (open in setdiff(getAllConnections(), baseline$connections)) try(flush(getConnection(open)), silent = TRUE)
  written <- list()
  for (path in sort(names(touches), method = "radix")) {
    note_touch(path)
    writers <- touches[[path]]$writers
    if (!length(writers) || !file.exists(path) || dir.exists(path)) next
    is_rds <- grepl("\\.rds$", path, ignore.case = TRUE) && file.size(path) < most_rds_bytes
    saved <- if (is_rds) attempt(crossing_form(readRDS(path)))
    written[[length(written) + 1L]] <- list(path = enc2utf8(path), layout = touches[[path]]$layout, saved = saved, is_new = touches[[path]]$is_new,
                                            events = as.integer(unlist(lapply(writers, `[[`, "event"))))
  }
  written
}

# So that no report is written over one. Hidden folders hold settings that belong to the machine.
files_read <- function() {
  paths <- Filter(function(path) !touches[[path]]$is_new && !length(touches[[path]]$writers), sort(names(touches), method = "radix"))
  enc2utf8(paths[utils::file_test("-f", paths) & (startsWith(paths, getwd()) | !grepl("/\\.[^./]", paths))])
}

# An event that a variable ends with has no value of its own.
script_trace <- function() {
  watching_files <<- FALSE
  with_details <<- TRUE
  names <- sort(enc2utf8(ls(globalenv())), method = "radix")
  finals <- final_events(globalenv())
  # What .Rprofile left is none of the script's results.
  names <- setdiff(names, setdiff(names(script$given), names(finals)))
  finals <- finals[intersect(names, names(finals))]
  field <- function(records, name, template) vapply(records, function(record) {
    if (is.null(record[[name]])) template else record[[name]]
  }, template)
  is_shown <- field(events, "kind", "") == "shown"
  values <- lapply(seq_along(events), function(i) {
    event <- events[[i]]
    if (!is.null(event[["unreadable"]])) event[["unreadable"]] else if (!i %in% finals) crossing_form(event[["value"]])
  })
  used <- sort(unique(c(field(events, "point", 0L), which(vapply(points, function(p) isTRUE(p$lost) || (isTRUE(p$owns_gate) && !p$gate$open), NA)))))
  datasets <- packaged_data(setdiff(as.character(unlist(lapply(points[used], `[[`, "names"))), names))
  troubles <<- c(troubles, sprintf("%s was not given other data", field(revisions, "name", "")))
  list(variables = lapply(mget(names, globalenv()), crossing_form),
       datasets = lapply(datasets, crossing_form),
       seed = seeds, packages = loaded_versions(),
       signatures = signatures(unique(unlist(lapply(points[used], `[[`, "calls")))),
       shown = values[is_shown],
       written = written_files(), read = files_read(), figures = drawn_figures(),
       steps = values[!is_shown],
       events = list(point = match(field(events, "point", 0L), used), kind = field(events, "kind", ""),
                     role = field(events, "role", ""), name = enc2utf8(field(events, "name", "")),
                     scope = enc2utf8(field(events, "scope", "")), iteration = field(events, "iteration", 0L),
                     random = field(events, "random", NA), rows = as.numeric(field(events, "rows", 0)),
                     draw_count = lengths(lapply(events, `[[`, "draws")),
                     draws = as.integer(unlist(lapply(events, `[[`, "draws"))),
                     read_count = lengths(lapply(events, `[[`, "reads")),
                     reads = as.integer(unlist(lapply(events, `[[`, "reads")))),
       draws = drawn_sources(),
       points = point_table(points[used], field), unreached = unreached_table(field),
       finals = c(integer(), finals), main_finals = main_variables,
       troubles = vapply(troubles, valid_text, "", USE.NAMES = FALSE))
}

# The data sets with these names that come with R, and the tables that come with attached packages.
packaged_data <- function(names) {
  found <- structure(list(), names = character())
  for (name in names) for (package in utils::head(package_with_data(name), 1L)) {
    value <- get(name, paste0("package:", package))
    if (package == "datasets" || (is.data.frame(value) && prod(dim(value)) <= most_packaged_cells)) found[[name]] <- value
  }
  found
}

# The statements that never ran. Nothing is known of those in a loop or a function that was thinned.
unreached_table <- function(field) {
  is_unreached <- function(p) isTRUE(p$is_statement) && is.null(p$is_reached) && all(vapply(p$gates, `[[`, NA, "open"))
  unreached <- Filter(is_unreached, points)
  list(file = field(unreached, "file", ""), line = field(unreached, "line", 0L), last_line = field(unreached, "last_line", 0L))
}

# The arguments and defaults of the libraries' functions that the script called. The user's own are "".
signatures <- function(names) {
  found <- character()
  for (name in sort(grep("^[[:alpha:]][[:alnum:]._]*$", names, value = TRUE), method = "radix")) {
    if (exists(name, globalenv(), mode = "function", inherits = FALSE)) {
      found[[name]] <- ""
      next
    }
    f <- get0(name, globalenv(), mode = "function")
    for (package in if (is.null(f)) loadedNamespaces()) if (name %in% getNamespaceExports(package)) f <- getExportedValue(package, name)
    if (!is.function(f)) next
    home <- if (is.primitive(f)) baseenv() else environment(f)
    method <- function(class) if (!is.primitive(f)) get0(paste0(name, ".", class), home, mode = "function")
    is_generic <- "..." %in% names(formals(f)) && any(c("UseMethod", "standardGeneric") %in% all.names(body(f)))
    chosen <- list(if (is_generic) method("default") else f, if (is_generic) method("formula"))
    if (is.null(chosen[[1L]])) chosen[[1L]] <- if (is.null(method("data.frame"))) f else method("data.frame")
    for (i in which(lengths(chosen) > 0L)) {
      header <- attempt(paste(utils::head(deparse(args(chosen[[i]]), width.cutoff = 500L), -1L), collapse = ""))
      if (length(header) && nzchar(header)) found[[paste0(name, c("", "~")[i])]] <- enc2utf8(header)
    }
  }
  found
}

point_table <- function(points, field) {
  table <- list(file = field(points, "file", ""), line = field(points, "line", 0L), last_line = field(points, "last_line", 0L),
                text = vapply(field(points, "text", ""), valid_text, "", USE.NAMES = FALSE), stage = field(points, "stage", ""),
                ends_line = field(points, "ends_line", FALSE) | field(points, "is_statement", FALSE), lost = field(points, "lost", FALSE),
                thinned = vapply(points, function(p) isTRUE(p$owns_gate) && !p$gate$open, NA))
  # Lists of vectors cross slowly, so each is laid end to end, with its lengths.
  for (part in c("calls", "words", "names", "strings", "numbers")) {
    parts <- lapply(points, `[[`, part)
    table[[part]] <- c(if (part == "numbers") numeric() else character(), unlist(parts))
    table[[paste0(part, "_count")]] <- lengths(parts)
  }
  table
}
