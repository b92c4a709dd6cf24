# The race's runner for Ruby's CGI. See ../runner.py.

require "cgi"

FILTERS = {
  "url-decode" => ->(values) { values.map { |value| CGI.unescape(value) } },
  "url-encode" => ->(values) { values.map { |value| CGI.escape(value) } },
  "html-decode" => ->(values) { values.map { |value| CGI.unescapeHTML(value) } },
  "html-encode" => ->(values) { values.map { |value| CGI.escapeHTML(value) } }
}.freeze

def now = Process.clock_gettime(Process::CLOCK_MONOTONIC)

$stdout.sync = true
puts RUBY_VERSION
filter = values = nil
$stdin.each_line(chomp: true) do |request|
  if request.empty?
    start = now
    filter.call(values)
    puts now - start
  else
    pipeline, unit, source, target = request.split("\t")
    filter = FILTERS.fetch_values(*pipeline.split(" | ")).reduce(:>>)
    text = File.read(source, encoding: "UTF-8")
    values = unit == "lines" ? text.split("\n") : [text]
    File.binwrite(target, filter.call(values).map(&:b).join("\n"))
    puts "ready"
  end
end
