# Keep what a script draws, page by page. graphics.R sees base graphics and ggplot.R sees ggplot2.
# adapters/figures reads what is kept here.
#
# A picture is drawn again from the device's display list once the script has ended, unless the
# script has saved one. No device of the script's gets a further stroke.

picture_width <- 640
most_pictures <- 60L
pages <- list()
# The page that each device is on, by the device's number.
open_pages <- new.env(parent = emptyenv())
drawing <- new.env(parent = emptyenv())

watch_figures <- function(wants_pictures) {
  drawing$wants_pictures <- wants_pictures
  watch_graphics()
  watch_ggplot()
  setHook("before.grid.newpage", function() on_drawing(begin_grid_page(sys.frames(), sys.functions())))
  # knitr closes its devices between statements, when nothing else is watched.
  watch_drawing("dev.off", "grDevices", before = function(env) end_device(env$which), when = attempt)
}

sys.functions <- function() lapply(seq_len(sys.nframe()), sys.function)

on_drawing <- function(work) if (tracing && Sys.getpid() == script$pid) quietly(work)

# Have a package's function call `before` and `after` with its frame, however it is reached.
watch_drawing <- function(name, package, before = NULL, after = NULL, when = on_drawing) {
  home <- asNamespace(package)
  if (!is.function(plain <- watched <- home[[name]])) return()
  first <- function(env) when(before(env))
  # A function that has failed has no value, and may not have forced its arguments.
  last <- function(env, value) if (!identical(value, drawing)) when(after(env, value))
  exit <- if (!is.null(after)) bquote(on.exit(.(last)(environment(), returnValue(.(drawing))), add = TRUE))
  start <- if (!is.null(before)) c(lapply(forced_first[[name]], as.name), bquote(.(first)(environment())))
  body(watched) <- as.call(c(quote(`{`), start, exit, if (is.null(exit)) body(plain) else keeping_exit(body(plain), exit)))
  imports <- lapply(setdiff(loadedNamespaces(), "base"), function(own) parent.env(asNamespace(own)))
  attached <- if (paste0("package:", package) %in% search()) as.environment(paste0("package:", package))
  for (holder in c(home, attached, imports, home$.__S3MethodsTable__., baseenv()$.__S3MethodsTable__., asNamespace("stats")$.__S3MethodsTable__.)) {
    if (!exists(name, holder, inherits = FALSE) || !identical(environment(holder[[name]]), home)) next
    is_locked <- bindingIsLocked(name, holder)
    unlockBinding(name, holder)
    assign(name, watched, envir = holder)
    if (is_locked) lockBinding(name, holder)
  }
}

# The script's own code in these arguments must run watched, and fail as it would have.
forced_first <- list(hist.default = c("x", "breaks"), density.default = c("x", "bw"), boxplot.stats = "x", ggplot_gtable = "data", dev.off = "which")

# Its `event` is known once it has ended. A value that the top level prints has ended already.
drawing_statement <- function() {
  frame <- Find(function(frame) length(frame$open) > 0L, frames, right = TRUE)
  if (is.null(frame)) list(event = length(events)) else frame$open[[length(frame$open)]]
}

device_key <- function(device = grDevices::dev.cur()) as.character(device)

new_page <- function() {
  page <- list2env(list(statement = drawing_statement(), calls = list(), plots = list()), parent = emptyenv())
  pages[[length(pages) + 1L]] <<- page
  page
}

begin_page <- function() {
  if (grDevices::dev.cur() == 1L) grDevices::dev.new()
  end_page()
  page <- open_pages[[device_key()]] <- new_page()
  page$file <- device_file()
  page$inches <- grDevices::dev.size()
  is_saved <- isTRUE(grepl("^[^%]*\\.(png|jpe?g)$", page$file, ignore.case = TRUE))
  page$is_replayed <- drawing$wants_pictures && !is_saved && length(pages) <= most_pictures
  if (page$is_replayed) grDevices::dev.control("enable")
  page
}

begin_grid_page <- function(stack, functions) {
  at <- Position(function(f) identical(f, grid::grid.newpage), functions, right = TRUE)
  page <- begin_page()
  # Whoever asked for the page draws on it before it returns.
  if (isTRUE(at > 1L) && isNamespace(topenv(stack[[at - 1L]]))) page$drawer <- stack[[at - 1L]]
  page$is_grid <- TRUE
}

device_file <- function() {
  is_saving <- function(at) isNamespaceLoaded("ggplot2") && identical(sys.function(at), asNamespace("ggplot2")$ggsave)
  at <- Find(is_saving, seq_len(sys.nframe()))
  path <- if (is.null(at)) attr(baseenv()$.Device, "filepath") else sys.frame(at)$filename
  if (is.character(path) && length(path) == 1L && nzchar(path) && !startsWith(path <- absolute(path), tempdir())) enc2utf8(path)
}

# Plots that were laid out before any page was begun, as by cowplot, are on the next that has none.
end_page <- function() {
  page <- open_pages[[device_key()]]
  if (is.null(page)) return()
  open_pages[[device_key()]] <- NULL
  if (isTRUE(page$is_grid) && !length(page$plots)) adopt_laid_out(page)
  if (page$is_replayed) page$display <- attempt(grDevices::recordPlot())
}

adopt_laid_out <- function(page) {
  page$plots <- as.list(drawing$laid_out)
  drawing$laid_out <- NULL
}

end_device <- function(device) {
  if (device == 1L || !device %in% grDevices::dev.list()) return()
  current <- grDevices::dev.cur()
  grDevices::dev.set(device)
  on.exit(grDevices::dev.set(current))
  if (!is.null(open_pages[[device_key()]])) return(end_page())
  if (length(drawing$laid_out) && !is.null(file <- device_file())) adopt_laid_out(`$<-`(new_page(), "file", file))
}

# For the answer. Each statement is given by its event.
drawn_figures <- function() {
  for (device in grDevices::dev.list()) end_device(device)
  if (length(drawing$laid_out)) adopt_laid_out(`$<-`(new_page(), "statement", drawing$laid_out[[1L]]$statement))
  event_of <- function(statement) c(as.integer(statement$event), length(events))[[1L]]
  with_event <- function(part) c(part[names(part) != "statement"], step = event_of(part$statement))
  drawn <- Filter(function(page) length(page$calls) || length(page$plots) || !is.null(page$drawer), pages)
  lapply(drawn, function(page) {
    picture <- if (!is.null(page$display)) attempt(picture_of(page))
    plots <- lapply(page$plots, function(plot) with_event(with_frames(plot)))
    list(step = event_of(page$statement), file = page$file, calls = lapply(page$calls, with_event), plots = plots,
         picture = picture, wants_picture = drawing$wants_pictures)
  })
}

picture_of <- function(page) {
  file <- tempfile(fileext = ".png")
  on.exit(unlink(file))
  grDevices::png(file, page$inches[[1L]], page$inches[[2L]], "in", res = picture_width / page$inches[[1L]])
  tryCatch(grDevices::replayPlot(page$display), finally = grDevices::dev.off())
  readBin(file, "raw", file.size(file))
}

# Text as it is sent. A title may be an expression.
label_text <- function(x) {
  x <- if (is.language(x) && !is.expression(x)) paste(deparse(x), collapse = " ") else as.character(x)
  vapply(replace(x, is.na(x), "NA"), valid_text, "", USE.NAMES = FALSE)
}

title_text <- function(x) paste(label_text(if (is.list(x) && length(x)) x[[1L]] else x), collapse = " ")
