# R's own random numbers, each time with the generator's state afterwards.

start_stream <- function(seed, sample_kind = "Rejection") {
  # R warns that "Rounding" is not uniform, but matching it is the point.
  suppressWarnings(set.seed(seed, "Mersenne-Twister", "Inversion", sample_kind))
}

# `calls` is a named list of list(generator = , arguments = ), drawn in order from one stream.
draw_in_turn <- function(seed, calls, sample_kind = "Rejection") {
  start_stream(seed, sample_kind)
  draws <- lapply(calls, function(call) do.call(call$generator, unname(call$arguments)))
  # Only the right number of earlier draws leads to these, so they stand in for the whole state.
  c(draws, list(next_uniforms = runif(3)))
}

state_after_normals <- function(seed, n) {
  start_stream(seed)
  rnorm(n)
  get(".Random.seed", envir = globalenv())
}

uniforms_from_state <- function(state, n) {
  assign(".Random.seed", state, envir = globalenv())
  runif(n)
}
