<?php
// PHP's side of pages.py: php pages.php PAGE...
// For each line of input, which names a contender, prints the seconds that it takes for the pages.

ini_set('memory_limit', '-1');
$pages = array_map(file_get_contents(...), array_slice($argv, 1));
$contenders = [
    // The DOM alone: reading its text would only take longer.
    'lexbor' => fn($page) => Dom\HTMLDocument::createFromString($page, LIBXML_NOERROR, 'UTF-8'),
    'strip_tags' => fn($page) => html_entity_decode(strip_tags($page), ENT_QUOTES | ENT_HTML5),
];
while (($name = fgets(STDIN)) !== false) {
    $contender = $contenders[trim($name)];
    $start = hrtime(true);
    foreach ($pages as $page) $contender($page);
    echo (hrtime(true) - $start) / 1e9, "\n";
}
