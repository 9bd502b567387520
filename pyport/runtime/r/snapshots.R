# What is kept of a watched value. trace/kinds.py holds the same limits.

allowance <- 1000
long_loop_allowance <- 150
total_allowance <- 20000
scalar_cost <- 1
vector_cost <- 4
table_cost <- 25
most_shown <- 5000L
most_formatted <- 200L
most_rows <- 5000
sampled_rows <- 500
most_shown_elements <- 5e6
most_list_bytes <- 2e7

# R never changes a value that is held twice, so holding it is enough. data.table is the exception.
take_snapshot <- function(value, whole = FALSE) {
  if (!is.null(content <- content_of(value))) return(list(value = content, cost = table_cost))
  if (is.function(value)) return(list(unreadable = "an R function", cost = scalar_cost))
  if (is.environment(value) || inherits(value, c("gg", "ggplot", "trellis", "connection")) || is.language(value)) {
    return(list(unreadable = paste("an R", class(value)[1L]), cost = scalar_cost))
  }
  is_table <- is.data.frame(value)
  if (!is_table && !is.atomic(value)) {
    size <- as.numeric(utils::object.size(value))
    if (size > most_list_bytes && !whole && !inherits(value, "lm")) {
      return(list(unreadable = paste("a large R", class(value)[1L]), cost = allowance))
    }
    return(list(value = value, cost = size / 2e4 + if (is.object(value)) table_cost else vector_cost))
  }
  rows <- if (is_table) .row_names_info(value, 2L) else NROW(unclass(value))
  if (rows > most_rows && !whole) return(sample_of(value, rows))
  if (inherits(value, "data.table") && isNamespaceLoaded("data.table")) value <- data.table::copy(value)
  cells <- if (is_table) rows * length(value) else length(value)
  list(value = value, cost = cells / 5000 + if (is_table) table_cost else if (cells > 1L) vector_cost else scalar_cost)
}

# Evenly spaced rows, and then a row with the total of each numeric column.
sample_of <- function(value, rows) {
  at <- c(((seq_len(sampled_rows) - 1) * (rows - 1)) %/% (sampled_rows - 1), rows - 1) + 1
  thin <- function(column) {
    if (!is.atomic(column) || !is.null(dim(column))) return(rep(NA, length(at)))
    kept <- unname(column[at])
    if (is.numeric(column) || is.logical(column)) {
      kept <- as.numeric(kept)
      kept[length(at)] <- sum(column, na.rm = TRUE)
    }
    kept
  }
  sample <- if (is.data.frame(value)) {
    structure(lapply(unclass(value), thin), class = "data.frame", row.names = c(NA, -length(at)))
  } else if (is.matrix(value) && is.numeric(value) && ncol(value) <= 100L) {
    rbind(unname(value[at[-length(at)], , drop = FALSE]), colSums(value, na.rm = TRUE), deparse.level = 0L)
  } else if (is.null(dim(value))) {
    thin(value)
  } else {
    return(list(unreadable = "a large R array", cost = vector_cost))
  }
  list(value = sample, rows = rows, cost = table_cost)
}

# A value that cannot cross is listed with the reason, and doesn't hold up the others.
crossing_form <- function(value) {
  if (!is.null(content <- content_of(value))) value <- content
  if (is.atomic(value) && !is.character(value) && is.null(attributes(value)) && length(value) < 1e8) {
    return(list(value = value))
  }
  tryCatch({
    check_limits(value)
    check_text(value)
    list(value = value)
  }, pyport_refusal = function(refusal) list(refusal = conditionMessage(refusal)))
}

check_text <- function(x) {
  if (isS4(x) || !(is.atomic(x) || is.list(x))) return()
  if (is.character(x) && !all(validUTF8(x))) pack_text(as.vector(x))
  for (part in attributes(x)) if (is.character(part) || is.list(part)) check_text(part)
  if (is.list(x)) for (part in unclass(x)) if (!missing(part)) check_text(part)
}
