# Base graphics: each call of a drawing function, with what the function that made it knows.
# The large functions, such as barplot, are found on the stack. Changing them would have R compile them anew.

most_calls <- 50000L
most_remembered <- 50L
# These choose their own layers, as the functions of other packages do.
ready_made <- c("pairs.default", "dotchart", "pie", "mosaicplot.default", "coplot", "spineplot.default", "cdplot.default",
                "sunflowerplot.default", "stars", "smoothScatter", "assocplot", "fourfoldplot")
known_drawers <- list(
  graphics = c("barplot.default", "bxp", "plot.histogram", "hist.default", "legend", "grid", "axis.Date", "axis.POSIXct",
               "image.default", "rect", "polygon", ready_made),
  stats = c("plot.ts", "lines.ts", "plot.density", "qqnorm.default", "qqline", "ts.plot"),
  survival = c("plot.survfit", "lines.survfit")
)
unread_drawers <- c(contour.default = "contours", persp.default = "surface", symbols = "symbols", rasterImage = "image",
                    polypath = "polygon", xspline = "spline", .filled.contour = "contours")

watch_graphics <- function() {
  watch_drawing("plot.new", "graphics", before = function(env) if (graphics::par("page") || is.null(open_pages[[device_key()]])) begin_page())
  for (name in c(names(call_readers), names(unread_drawers))) local({
    name <- name
    reader <- if (name %in% names(call_readers)) call_readers[[name]] else function(env, callers) list(op = "unread", what = unread_drawers[[name]])
    watch_drawing(name, "graphics", after = function(env, value) keep_call(reader, env))
  })
  watch_drawing("hist.default", "graphics", after = function(env, value) drawing$histograms[[1L]]$counts <- value$counts,
                before = function(env) remember("histograms", list(values = env$x, breaks = env$breaks)))
  watch_drawing("boxplot.stats", "grDevices", before = function(env) remember("boxes", list(values = env$x, reach = env$coef)))
  watch_drawing("density.default", "stats", before = function(env) remember("densities", list(values = env$x, is_given = is.numeric(env$bw))),
                after = function(env, value) drawing$densities[[1L]][c("y", "bw", "adjust")] <- list(value$y, value$bw, env$adjust))
}

remember <- function(kind, what) drawing[[kind]] <- c(list(what), utils::head(drawing[[kind]], most_remembered))

keep_call <- function(reader, env) {
  page <- open_pages[[device_key()]]
  if (is.null(page) || length(page$calls) > most_calls) return()
  callers <- callers_of(env)
  is_key <- any(c("legend", "grid", "rect", "polygon") %in% names(callers))
  if (is_key && !identical(reader, call_readers$text.default)) return()
  unread <- function(failure) list(op = "unread", what = "marks")
  call <- if (length(page$calls) == most_calls) unread() else tryCatch(reader(env, callers), error = unread, warning = unread)
  if (is.null(call)) return()
  is_foreign <- "other" %in% names(callers) && !any(names(callers) %in% unlist(known_drawers[-1L]))
  call$is_ready_made <- is_foreign || any(names(callers) %in% ready_made)
  call$statement <- drawing_statement()
  page$calls[[length(page$calls) + 1L]] <- call
}

# The frames of the libraries' functions between a drawing function and the script, by name.
callers_of <- function(env) {
  stack <- sys.frames()
  parents <- sys.parents()
  at <- Position(function(frame) identical(frame, env), stack)
  found <- list()
  while ((at <- min(parents[[at]], at - 1L)) > 0L) {
    caller <- sys.function(at)
    home <- topenv(stack[[at]])
    if (!isNamespace(home)) break
    package <- unname(getNamespaceName(home))
    name <- Find(function(name) identical(home[[name]], caller), known_drawers[[package]])
    if (!is.null(name)) found[[name]] <- stack[[at]] else if (!package %in% c("graphics", "base", "grDevices")) found$other <- stack[[at]]
  }
  found
}

argument <- function(env, name) tryCatch(eval(as.name(name), env), error = function(failure) NULL)

numbers <- function(x) as.numeric(unclass(x))

recycled <- function(env, names) {
  given <- lapply(unname(mget(names, env)), numbers)
  lapply(given, rep_len, max(lengths(given)) * all(lengths(given) > 0L))
}

colour_text <- function(x) if (length(x)) grDevices::rgb(t(grDevices::col2rgb(x)), maxColorValue = 255) else character()

line_types <- function(x) {
  as.character(if (is.numeric(x)) c("blank", "solid", "dashed", "dotted", "dotdash", "longdash", "twodash")[x + 1] else x)
}

with_colours <- function(call, colours) {
  if (is.factor(colours)) colours <- as.integer(colours)
  distinct <- unique(colours)
  c(call, list(colours = colour_text(distinct), colour_of = match(colours, distinct)))
}

# Whether a function that draws in many calls has been read already.
is_read <- function(frame) {
  was <- identical(drawing$last_read, frame)
  drawing$last_read <- frame
  was
}

read_boxes <- function(frame) {
  if (is_read(frame)) return(NULL)
  z <- frame$z
  given <- rev(utils::head(drawing$boxes, ncol(z$stats)))
  values <- lapply(given, function(box) numbers(box$values[is.finite(box$values)]))
  are_its <- isTRUE(all.equal(vapply(values, stats::median, 0), numbers(z$stats[3L, ])))
  list(op = "boxes", at = numbers(frame$at), numbers = numbers(z$stats), outliers = numbers(z$out), box_of = numbers(z$group),
       is_flipped = frame$horizontal, has_outliers = frame$outline, values = if (are_its) values,
       reach = if (are_its) given[[1L]]$reach else 0)
}

read_density <- function(y, colour) {
  known <- Find(function(own) identical(own$y, y), drawing$densities)
  if (is.null(known)) return(NULL)
  with_colours(c(list(op = "density", values = numbers(known$values), adjust = known$adjust), if (known$is_given) list(bandwidth = known$bw)), colour)
}

read_xy <- function(env, callers) {
  if (!is.null(callers$bxp)) return(read_boxes(callers$bxp))
  if (env$type == "n" || !is.null(callers$pie)) return(NULL)
  role <- if (!is.null(callers$qqnorm.default)) "quantiles" else ""
  if (!is.null(fit <- c(callers$plot.survfit, callers$lines.survfit)[[1L]])) {
    if (env$type == "p") return(NULL)
    # Each curve is followed by the two edges of its interval.
    drawing$curves <- if (is_read(fit)) drawing$curves + 1L else 0L
    if (isTRUE(fit$conf.int > 0) && drawing$curves %% 3L > 0L) role <- "band"
  }
  if (env$type == "l" && !is.null(found <- read_density(env$xy$y, env$col))) return(found)
  with_colours(list(op = "xy", x = numbers(env$xy$x), y = numbers(env$xy$y), type = env$type, role = role,
                    lty = line_types(env$lty), pch = as.character(unique(env$pch))), env$col)
}

read_rectangles <- function(env, callers) {
  if (!is.null(callers$bxp)) return(NULL)
  ends <- recycled(env, c("xleft", "ybottom", "xright", "ytop"))
  if (!is.null(callers$barplot.default)) {
    return(with_colours(list(op = "bars", ends = ends, is_flipped = callers$barplot.default$horiz), env$col))
  }
  if (is.null(callers$plot.histogram)) return(list(op = "rectangles", ends = ends))
  drawn <- callers$plot.histogram$x
  known <- Find(function(own) !is.null(callers$hist.default) || identical(own$counts, drawn$counts), drawing$histograms)
  given <- c(if (!is.null(known)) list(values = numbers(known$values)), if (is.numeric(known$breaks)) list(breaks = numbers(known$breaks)))
  with_colours(c(list(op = "histogram", edges = numbers(drawn$breaks), heights = ends[[4L]]), given), env$col)
}

read_segments <- function(env, callers) {
  if (!is.null(callers$bxp)) return(read_boxes(callers$bxp))
  list(op = "segments", is_arrow = isTRUE(env$angle != 90 & env$length > 0), ends = recycled(env, c("x0", "y0", "x1", "y1")))
}

read_text <- function(env, callers) {
  key <- callers$legend
  if (!is.null(callers$pairs.default)) return(NULL)  # the variables' names, on the diagonal
  if (is.null(key)) return(list(op = "text"))
  if (is_read(key)) return(NULL)
  list(op = "legend", labels = label_text(key$legend), colours = colour_text(c(key$fill, if (is.null(key$fill)) key$col)),
       lty = line_types(argument(key, "lty")), pch = as.character(argument(key, "pch")))
}

read_window <- function(env, callers) {
  is_log <- unlist(graphics::par(c("xlog", "ylog")), use.names = FALSE)
  limits <- graphics::par("usr")
  limits <- ifelse(rep(is_log, each = 2L), 10^limits, limits)
  frame <- rbind(graphics::grconvertX(0:1, "npc", "ndc"), graphics::grconvertY(0:1, "npc", "ndc"))
  list(op = "window", limits = limits, log = as.numeric(is_log), frame = c(frame))
}

read_axis <- function(env, callers) {
  unit <- if (!is.null(callers$axis.POSIXct)) "seconds" else if (!is.null(callers$axis.Date)) "days" else ""
  is_labelled <- !is.logical(env$labels) && !is.null(env$at)
  if (is_labelled || nzchar(unit)) list(op = "axis", along = 1L - as.integer(env$side) %% 2L, at = numbers(env$at), labels = label_text(env$labels), unit = unit)
}

read_image <- function(env, callers) {
  # Given no breaks, it has put the values on a scale from 0 to 1.
  z <- if (eval(quote(missing(breaks)), env)) env$zlim[[1L]] + env$z * diff(env$zlim) else env$z
  list(op = "tiles", x = numbers(env$x), y = numbers(env$y), z = numbers(z))
}

# It sets up its own coordinates, with the leaves at 1, 2 and so on.
read_tree <- function(env, callers) {
  window <- read_window(env, callers)
  c(list(op = "tree", merge = numbers(env$merge), heights = numbers(env$height), places = numbers(env$order),
         labels = label_text(env$labels)), window[names(window) != "op"])
}

call_readers <- list(
  plotHclust = read_tree,
  plot.new = function(env, callers) list(op = "new"),
  plot.window = read_window,
  plot.xy = read_xy,
  rect = read_rectangles,
  segments = read_segments,
  arrows = read_segments,
  axis = read_axis,
  text.default = read_text,
  image.default = read_image,
  title = function(env, callers) list(op = "title", main = title_text(env$main), xlab = title_text(env$xlab), ylab = title_text(env$ylab)),
  abline = function(env, callers) {
    if (!is.null(callers$plot.density)) return(NULL)  # it rules a faint line at 0
    with_colours(list(op = "straight", line = numbers(c(env$a, env$b)), h = numbers(env$h), v = numbers(env$v)), eval(quote(list(...)), env)[["col"]])
  },
  polygon = function(env, callers) {
    if (!is.null(callers$bxp)) return(read_boxes(callers$bxp))
    if (!is.null(callers$pie)) return(list(op = "unread", what = "pie"))
    xy <- grDevices::xy.coords(env$x, env$y, setLab = FALSE)
    # Filled over the line of a density, it is no second one.
    if (is.null(read_density(xy$y, NULL))) with_colours(list(op = "polygon", x = xy$x, y = xy$y), env$col)
  }
)
