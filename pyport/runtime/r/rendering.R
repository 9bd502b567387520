# Give knitr the options, the parameters and the metadata that Quarto or rmarkdown::render() would.

# Pandoc's writer for each of rmarkdown's own formats, which then need no rmarkdown.
rmarkdown_writers <- c(
  html_document = "html", html_notebook = "html", html_fragment = "html", html_vignette = "html",
  ioslides_presentation = "html", slidy_presentation = "slidy", pdf_document = "latex", latex_document = "latex",
  latex_fragment = "latex", beamer_presentation = "beamer", context_document = "context", word_document = "docx",
  odt_document = "odt", rtf_document = "rtf", powerpoint_presentation = "pptx", github_document = "gfm",
  md_document = "markdown_strict"
)

set_up_as_quarto <- function(given, lines, folder) {
  apply_header(lines)
  writer <- if (identical(given[["to"]], "pdf")) "latex" else given[["to"]]
  knitr::opts_knit$set(quarto.version = 1, rmarkdown.version = 3, rmarkdown.pandoc.to = writer)
  knitr::opts_chunk$set(eval = given[["eval"]], error = given[["error"]])
  if (is.list(given[["knitr"]])) set_knitr_options(given[["knitr"]][c("opts_knit", "opts_chunk")])
  knitr::opts_knit$set(root.dir = folder)
  if (is.list(given[["r-options"]])) options(given[["r-options"]])
  if (isFALSE(given[["enabled"]])) knitr::opts_hooks$set(eval = function(options) `[[<-`(options, "eval", FALSE))
}

set_up_as_rmarkdown <- function(given, lines, file, folder) {
  header <- apply_header(lines)
  format <- output_format_of(file, header, given[["chosen"]])
  knitr::opts_knit$set(rmarkdown.version = 2, rmarkdown.pandoc.to = format$pandoc$to,
                       rmarkdown.pandoc.from = format$pandoc$from, rmarkdown.pandoc.args = format$pandoc$args)
  set_knitr_options(format$knitr[c("opts_knit", "opts_chunk", "opts_template", "opts_hooks")])
  if (isTRUE(given[["computes_folder"]])) folder <- normalizePath(header[["knit_root_dir"]], mustWork = TRUE)
  # Otherwise one that .Rprofile has set stands.
  if (folder != dirname(file) || !is.null(header[["knit_root_dir"]])) knitr::opts_knit$set(root.dir = folder)
}

set_knitr_options <- function(groups) {
  for (name in names(Filter(length, groups))) getExportedValue("knitr", name)$set(as.list(groups[[name]]))
}

# Sets `params` and rmarkdown::metadata, and gives the header.
apply_header <- function(lines) {
  fences <- grep("^(---|\\.\\.\\.)\\s*$", lines)
  has_header <- length(fences) > 1L && fences[2L] - fences[1L] > 1L && !any(grepl("\\S", lines[seq_len(fences[1L] - 1L)]))
  header <- if (has_header) read_yaml(lines[(fences[1L] + 1L):(fences[2L] - 1L)])
  if (!is.list(header)) header <- list()
  if (!is.null(header[["params"]])) assign("params", lapply(knitr::knit_params(lines), `[[`, "value"), globalenv())
  publish <- function(...) {
    unlockBinding("metadata", asNamespace("rmarkdown"))
    assign("metadata", header, asNamespace("rmarkdown"))
  }
  if (isNamespaceLoaded("rmarkdown")) publish() else setHook(packageEvent("rmarkdown", "onLoad"), publish)
  header
}

read_yaml <- function(lines) yaml::yaml.load(paste(lines, collapse = "\n"), eval.expr = TRUE)

# rmarkdown is asked if it is there. Making one of its own formats may fail for lack of pandoc or
# TeX, which running the code doesn't need.
output_format_of <- function(file, header, chosen) {
  declared <- declared_format(header, chosen)
  writer <- rmarkdown_writers[sub("^rmarkdown::", "", declared$name)]
  if (is.na(writer)) for (name in c("rmarkdown", if (grepl("::", declared$name)) sub(":.*", "", declared$name))) ask_for(name, TRUE)
  tryCatch({
    if (!nzchar(system.file(package = "rmarkdown"))) stop("there is no package called 'rmarkdown'")
    rmarkdown::resolve_output_format(basename(file), chosen)
  }, error = function(failure) {
    if (is.na(writer)) {
      stop("its output format, ", declared$name, ", may decide what runs, and cannot be made: ", conditionMessage(failure),
           ". Install what it needs, or choose another format: --r-args=--to=html_document", call. = FALSE)
    }
    variant <- if (is.list(declared$options) && endsWith(declared$name, "md_document")) declared$options[["variant"]]
    list(pandoc = list(to = c(variant, unname(writer))[[1L]]))
  })
}

# The first in the header, or else in the files that a folder's documents share.
declared_format <- function(header, chosen) {
  shared <- function(files) for (name in Filter(file.exists, files)) return(read_yaml(read_lines(name)))
  candidates <- list(chosen, header[["output"]], shared(c(header[["output_yaml"]], "_output.yml", "_output.yaml")),
                     shared("_site.yml")[["output"]], "html_document")
  output <- Filter(length, candidates)[[1L]]
  if (is.null(names(output))) list(name = output[[1L]]) else list(name = names(output)[[1L]], options = output[[1L]])
}
