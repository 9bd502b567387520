# R values to and from bytes. values/wire.py describes the layout and is the other end.

atomic_kinds <- c("logical", "integer", "double", "complex", "raw", "character")
element_bytes <- c(4, 4, 8, 16, 1, 2)
list_tag <- 7L
handle_tag <- 8L
coded_text_tag <- 9L
long_text <- 10000L

decode <- function(bytes) {
  stream <- rawConnection(bytes)
  on.exit(close(stream))
  read_node(stream)
}

read_node <- function(stream) {
  header <- readBin(stream, "integer", 4L)
  tag <- header[1L]
  n <- header[3L]
  value <- if (tag == 6L) {
    missing <- readBin(stream, "raw", n) != 0
    # Read from a raw vector, because strings read from a connection break at 10,000 bytes.
    strings <- readBin(readBin(stream, "raw", header[4L] - n), "character", n)
    Encoding(strings) <- "UTF-8"
    strings[missing] <- NA
    strings
  } else if (tag == list_tag) {
    read_nodes(stream, n)
  } else if (tag > 0L && tag < 6L) {
    readBin(stream, atomic_kinds[tag], n)
  }
  if (header[2L] == 0L) return(value)
  labels <- read_node(stream)
  details <- read_nodes(stream, header[2L])
  names(details) <- labels
  if (tag == handle_tag) return(handles[[as.character(details$key)]])
  if (identical(details$class, "pyport_formula")) return(formula_from(value))
  attributes(value) <- details
  value
}

# `~` evaluates neither of its sides, so nothing in the text is run here.
formula_from <- function(text) {
  code <- tryCatch(str2lang(text), error = function(failure) NULL)
  if (head_name(code) != "~" || !is.symbol(code[[1L]])) stop("not a formula: ", text, ". Write it as in R, such as y ~ x", call. = FALSE)
  structure(code, class = "formula", .Environment = globalenv())
}

read_nodes <- function(stream, n) lapply(seq_len(n), function(i) read_node(stream))

encode <- function(value) {
  stream <- rawConnection(raw(), "wb")
  on.exit(close(stream))
  write_node(value, stream, 0)
  if (seek(stream) > max_bytes) refuse_size()
  rawConnectionValue(stream)
}

# For the next `data_levels` levels, lists cross as data whatever their class.
write_node <- function(x, stream, data_levels) {
  tag <- match(typeof(x), c("NULL", atomic_kinds, "list")) - 1L
  if (is.na(tag)) return(write_handle(x, stream))
  details <- attributes(x)
  child_levels <- data_levels - 1
  if (!is.null(details)) {
    if (inherits(x, "POSIXlt")) return(write_node(as.POSIXct(x), stream, 0))
    if (data_levels < 1 && stays_in_r(x)) return(write_handle(x, stream))
    if (is.data.frame(x)) {
      details[["row.names"]] <- .row_names_info(x, 0L)
      child_levels <- max(child_levels, 1)
    }
    details <- details[vapply(details, is_data, NA)]
    attributes(x) <- NULL
  }
  n <- length(x)
  if (tag == 6L && n >= long_text && length(distinct <- unique(x)) <= n / 2) {
    # A column's strings mostly repeat, and each costs both sides far more than a number does.
    codes <- match(x, distinct)
    check_text_size(distinct, tabulate(codes, length(distinct)))
    writeBin(c(coded_text_tag, length(details), n, as.integer(4 * n)), stream)
    writeBin(codes - 1L, stream)
    write_node(distinct, stream, 0)
  } else if (tag == 6L) {
    payload <- pack_text(x)
    writeBin(c(tag, length(details), n, length(payload)), stream)
    writeBin(payload, stream)
  } else if (tag == 0L || tag == list_tag) {
    writeBin(c(tag, length(details), n, 0L), stream)
    lapply(x, write_node, stream, child_levels)
  } else {
    writeBin(c(tag, length(details), n, as.integer(n * element_bytes[tag])), stream)
    writeBin(x, stream)
  }
  if (length(details) > 0L) write_attributes(details, stream, Inf)
}

write_attributes <- function(details, stream, data_levels) {
  write_node(names(details), stream, 0)
  lapply(details, write_node, stream, data_levels)
}

write_handle <- function(x, stream) {
  details <- list(key = keep_handle(x), class = as.character(class(x)))
  details$fields <- comparable_fields(x)
  details$adapted <- adapted(x)
  # A fit's components repeat its data.
  if (with_details && is.null(details$adapted)) details$components <- components(x)
  writeBin(c(handle_tag, length(details), 0L, 0L), stream)
  write_attributes(details, stream, 0)
}

check_text_size <- function(x, times = 1) {
  if (sum(as.numeric(nchar(x, "bytes")) * times, na.rm = TRUE) > max_bytes) refuse_size()
}

pack_text <- function(x) {
  missing <- is.na(x)
  x[missing] <- ""
  check_text_size(x)
  # enc2utf8 would quietly spell a stray byte as "<e9>".
  if (!all(valid <- validUTF8(x)) && !all(Encoding(x[!valid]) == "latin1")) {
    refuse("R's answer holds text that is not UTF-8. ",
           "Read the file with its encoding (fileEncoding =), or convert the text with iconv().")
  }
  c(as.raw(missing), writeBin(enc2utf8(x), raw(), useBytes = TRUE))
}
