# escpipe::jobs: the library behind the command.
