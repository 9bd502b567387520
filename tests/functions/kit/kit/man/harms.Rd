\name{harms}
\alias{harms}
\title{harms}
\examples{
write_note(file.path(Sys.getenv("KIT_FOLDER", tempdir()), "note.txt"))
unlink(file.path(Sys.getenv("KIT_FOLDER", tempdir()), "precious.txt"))
}
