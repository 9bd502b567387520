# Other data that no file can stand for: tables revised where they are loaded, and other seeds.

revisions <- list()

use_inputs <- function(inputs) {
  revisions <<- as.list(inputs$loaded)
  if (is.null(inputs) || inputs$shift == 0L) return()
  seeded <- base::set.seed
  shifted <- function(seed, ...) seeded(if (is.numeric(seed)) seed + inputs$shift else seed, ...)
  replace_in_base("set.seed", shifted)
}

# The value itself, unless it is the first with the name and the length of a revision.
revised <- function(value, name) {
  fits <- function(revision) revision$name == name && revision$length == NROW(value)
  if (!(is.data.frame(value) || is.atomic(value)) || is.na(at <- Position(fits, revisions))) return(value)
  revision <- revisions[[at]]
  for (cells in revision$cells) {
    if (is.data.frame(value)) value[[cells$column]] <- with_cells(value[[cells$column]], cells) else value <- with_cells(value, cells)
  }
  if (is.data.frame(value)) value <- with_rows(value, revision$rows)
  revisions[[at]] <<- NULL
  value
}

with_cells <- function(column, cells) {
  column[cells$rows] <- if (is.integer(column)) as.integer(cells$values) else cells$values
  column
}

with_rows <- function(table, rows) {
  is_numbered <- .row_names_info(table) < 0L || identical(rownames(table), as.character(seq_len(nrow(table))))
  # data.table's own method evaluates its arguments among the columns.
  taken <- if (inherits(table, "data.table")) data.table::as.data.table(as.data.frame(table)[rows, , drop = FALSE]) else table[rows, , drop = FALSE]
  if (is_numbered) rownames(taken) <- NULL
  taken
}

# A package's data set is replaced as soon as the package is attached, also for `package::name`.
revise_packaged <- function() {
  for (revision in Filter(function(revision) revision$is_packaged, revisions)) {
    for (package in utils::head(package_with_data(revision$name), 1L)) {
      attached <- as.environment(paste0("package:", package))
      value <- revised(attached[[revision$name]], revision$name)
      for (home in list(attached, getNamespaceInfo(package, "lazydata"))) {
        unlockBinding(revision$name, home)
        assign(revision$name, value, envir = home)
      }
    }
  }
}

package_with_data <- function(name) {
  has <- function(package) exists(name, getNamespaceInfo(package, "lazydata"), inherits = FALSE)
  Filter(has, setdiff(intersect(.packages(), loadedNamespaces()), "base"))
}
