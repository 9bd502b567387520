# The arguments and results of a package's calls, as bytes that need no R to be read.

# Of one call's arguments and result together. functions/package/calls.py has the same limit.
most_call_bytes <- 1e6
data_classes <- c("data.frame", "factor", "Date", "POSIXt", "difftime", "ts", "zoo", "table", "formula", "AsIs")

is_plain_argument <- function(x) {
  if (inherits(x, "formula")) return(TRUE)
  if (isS4(x) || (is.object(x) && !inherits(x, data_classes))) return(FALSE)
  is.null(x) || is.atomic(x) || (is.list(x) && all(vapply(unclass(x), is_plain_argument, NA)))
}

# Any other object goes whole, for R to be given again, beside those of its fields that are data.
argument_bytes <- function(x) {
  if (is_plain_argument(x)) return(encode(result_form(x)))
  whole <- list(bytes = serialize(x, NULL), classes = class(x), fields = result_form(x))
  bytes_of_data(structure(whole, class = "pyport_object"))
}

bytes_of_data <- function(x) {
  stream <- rawConnection(raw(), "wb")
  on.exit(close(stream))
  write_node(x, stream, 1)
  rawConnectionValue(stream)
}

argument_from <- function(x) if (inherits(x, "pyport_object")) unserialize(x$bytes) else x

# Data, or a model that has an adapter. Code has no value to compare, and is left out of a list.
result_form <- function(x, depth = 0L) {
  if (is.null(x) || (is.atomic(x) && !isS4(x)) || is.data.frame(x) || inherits(x, "POSIXlt")) return(x)
  if (inherits(x, "formula")) return(structure(deparse1(x), class = "pyport_formula"))
  if (inherits(x, c("lm", "htest")) || !is.null(adapted(x))) return(x)
  parts <- if (is.environment(x)) {
    if (depth == 0L) as.list.environment(x, sorted = TRUE)
  } else if (isS4(x)) {
    attributes(x)[names(attributes(x)) != "class"]
  } else if (is.list(x)) {
    unclass(x)
  }
  if (is.null(parts) || depth > 20L) return(x)
  is_code <- vapply(parts, function(part) is.function(part) || is.environment(part) || (is.language(part) && is.object(x)), NA)
  stats::setNames(lapply(parts[!is_code], result_form, depth + 1L), names(parts)[!is_code])
}

# NULL for a value that is too large, or that cannot cross.
bytes_within_limit <- function(x, to_bytes) {
  if (!(is.atomic(x) && is.null(attributes(x)) && length(x) < 1000L) && utils::object.size(x) > 8 * most_call_bytes) return(NULL)
  bytes <- tryCatch(to_bytes(x), error = function(failure) NULL)
  if (length(bytes) <= most_call_bytes) bytes
}

result_bytes <- function(x) encode(result_form(x))

# Lists cross slowly, so these go end to end.
end_to_end <- function(values) list(bytes = c(raw(), unlist(values, use.names = FALSE)), sizes = lengths(values, use.names = FALSE))
