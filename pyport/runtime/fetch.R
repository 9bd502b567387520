# Fetch a source package with R's own tools, into the current folder as package.tar.gz, and unpack
# its DESCRIPTION. The arguments are a repository, a name, seconds of patience and perhaps a version.
# repository.py knows the exit statuses.

arguments <- commandArgs(trailingOnly = TRUE)
name <- arguments[2L]
version <- arguments[4L]

# R's own timeout bounds a whole download, where curl's ends only one that has stalled.
options(download.file.method = "curl", download.file.extra = c(
  "--fail --location --silent --show-error --speed-limit 1",
  "--speed-time", arguments[3L], "--connect-timeout", arguments[3L]
))

or_else <- function(work, otherwise) {
  tryCatch(work, error = function(failure) otherwise, warning = function(failure) otherwise)
}

contrib <- contrib.url(arguments[1L], "source")
index <- or_else(available.packages(contrib, filters = if (is.na(version)) "duplicates" else list()), quit(status = 3L))
listed <- index[index[, "Package"] == name, , drop = FALSE]
if (!is.na(version)) listed <- listed[package_version(listed[, "Version"]) == version, , drop = FALSE]

if (nrow(listed)) {
  fetched <- or_else(download.packages(name, tempdir(), listed[1L, , drop = FALSE], contriburl = contrib, type = "source"), NULL)
  if (length(fetched)) file.copy(fetched[1L, 2L], "package.tar.gz")
} else if (!is.na(version)) {
  archived <- sprintf("%s/Archive/%s/%s_%s.tar.gz", contrib, name, name, version)
  method <- if (startsWith(archived, "file:")) "internal" else "curl"
  or_else(download.file(archived, "package.tar.gz", method, quiet = TRUE, mode = "wb"), NULL)
}
if (!file.exists("package.tar.gz")) quit(status = 4L)

description <- file.path(name, "DESCRIPTION")
or_else(untar("package.tar.gz", description), NULL)
if (!file.exists(description)) quit(status = 5L)
