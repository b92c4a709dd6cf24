<?php
// The race's runner for PHP. See ../runner.py.

const HTML_ESCAPES = ['&' => '&amp;', '<' => '&lt;', '>' => '&gt;', '"' => '&quot;', "'" => '&#39;'];

// Each loop names its function, since a call through a variable costs more.
function filter(string $name, array $values): array
{
    $out = [];
    switch ($name) {
        case 'url-decode':
            foreach ($values as $value) $out[] = rawurldecode($value);
            break;
        case 'url-encode':
            foreach ($values as $value) $out[] = rawurlencode($value);
            break;
        case 'html-decode':
            foreach ($values as $value) $out[] = html_entity_decode($value, ENT_QUOTES | ENT_HTML5);
            break;
        case 'html-encode':
            // Three times as fast as htmlspecialchars, which also checks the charset.
            foreach ($values as $value) $out[] = strtr($value, HTML_ESCAPES);
            break;
    }
    return $out;
}

function run(array $names, array $values): array
{
    foreach ($names as $name) $values = filter($name, $values);
    return $values;
}

ini_set('memory_limit', '-1');
echo PHP_VERSION, "\n";
while (($request = fgets(STDIN)) !== false) {
    if ($request !== "\n") {
        [$pipeline, $unit, $source, $target] = explode("\t", rtrim($request, "\n"));
        $names = explode(' | ', $pipeline);
        $values = $unit === 'lines' ? file($source, FILE_IGNORE_NEW_LINES) : [file_get_contents($source)];
        file_put_contents($target, implode("\n", run($names, $values)));
        echo "ready\n";
    } else {
        $start = hrtime(true);
        run($names, $values);
        echo (hrtime(true) - $start) / 1e9, "\n";
    }
}
