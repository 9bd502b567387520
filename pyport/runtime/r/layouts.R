# How a table was laid out in a file, from the arguments of the function that is writing it.

table_writers <- list(
  utils = list(write.table = quote(list(separator = sep, decimal = dec, header = !isFALSE(col.names) && !is.null(col.names),
                                        row_names = !isFALSE(row.names), append = append))),
  data.table = list(fwrite = quote(list(separator = sep, decimal = dec, header = col.names, row_names = row.names, append = append))),
  vroom = list(vroom_write = quote(list(separator = delim, decimal = ".", header = col_names, row_names = FALSE, append = append))),
  # These two change the decimal mark themselves, and then call vroom.
  readr = list(write_csv2 = quote(list(decimal = ",")), write_excel_csv2 = quote(list(decimal = ",")))
)

# Of the writers that called frame `at`. A path that one of their arguments touches is not theirs,
# and following parents passes them by then, since an argument is evaluated where it was written.
writers_layout <- function(at) {
  layout <- list()
  parents <- sys.parents()
  while ((at <- min(parents[at], at - 1L)) > 0L) {
    home <- parent.env(sys.frame(at))
    writers <- if (isNamespace(home)) table_writers[[getNamespaceName(home)]]
    for (name in names(writers)) if (identical(sys.function(at), home[[name]])) {
      given <- eval(writers[[name]], sys.frame(at))
      layout[names(given)] <- given
    }
  }
  is_text <- function(mark) is.character(mark) && length(mark) == 1L && !is.na(mark) && nzchar(mark)
  if (is_text(layout$separator) && is_text(layout$decimal)) layout
}

# Rows that are added keep the layout of the first. What other code writes has none that is known.
layout_after <- function(before, writers, mode, size) {
  if (is.null(writers)) return(if (!grepl("[wa]", mode[1L])) before)
  if (isTRUE(writers$append) && isTRUE(size > 0)) return(before)
  list(separator = enc2utf8(writers$separator), decimal = enc2utf8(writers$decimal),
       header = isTRUE(writers$header), row_names = isTRUE(writers$row_names))
}
