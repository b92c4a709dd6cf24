# What Get-Help shows. The tests run each example and compare its result.

maml_parameter(strings NAME InputObject TYPE String[] REQUIRED PIPED TEXT
  "The strings. Each gives one result or one error record, and $null gives $null.

   Of a [uri], the original string counts. An object that has no text, such as a row of Import-Csv, is
   an error unless -Property is given.")
maml_parameter(properties NAME Property TYPE String[] TEXT
  "Converts these properties of each object, or these keys of each hashtable, and passes on a copy.
   An object that lacks one of them gives an error record.")
maml_parameter(reads_plus NAME Plus TYPE SwitchParameter TEXT "Reads + as a space, as in a form.")
maml_parameter(writes_plus NAME Plus TYPE SwitchParameter TEXT
  "Escapes as a browser does in a form: a space becomes +, and only *-._ stay besides letters and digits.")
maml_parameter(dotnet NAME HttpUtility TYPE SwitchParameter TEXT
  "Gives what System.Web.HttpUtility gives, where that differs from the web's standards.")
maml_parameter(from NAME Encoding TYPE String TEXT
  "The charset of the escapes, such as shift_jis. Bytes that are invalid in it become U+FFFD.

   With auto, each line is read by its hint, such as ie=gbk, or else as the likeliest of UTF-8,
   Shift_JIS and EUC-JP. That does not combine with -HttpUtility.")
maml_parameter(to NAME Encoding TYPE String TEXT
  "The charset of the escapes, such as shift_jis. The default is UTF-8. A character that it lacks is
   written as an escaped &#N; as by a browser, or with -HttpUtility as ? or a look-alike.")
maml_parameter(pipeline NAME Pipeline TYPE String REQUIRED TEXT
  "Filters separated by |, each with its options after a colon. Tab completes their names.")

maml_example("A link"
  [['https://example.com/wiki/%E7%AA%93' | ConvertFrom-UrlEncoded]]
  [[https://example.com/wiki/窓]])
maml_example("An unknown Japanese charset"
  [[ConvertFrom-UrlEncoded '%83e%83X%83g' -Encoding auto]]
  [[テスト]])
maml_example("As .NET reads a form"
  [[ConvertFrom-UrlEncoded 'q=caf%u00e9+noir' -HttpUtility]]
  [[q=café noir]])
maml_example("One column of a table"
  [[('Id,Url', '1,/a+%E7%AA%93' | ConvertFrom-Csv | ConvertFrom-UrlEncoded -Property Url -Plus).Url]]
  [[/a 窓]])
maml_cmdlet(ConvertFrom-UrlEncoded PARAMETERS strings properties from reads_plus dotnet
  SYNOPSIS "Decodes the percent escapes of a URL."
  TEXT "Turns %XX into text. A malformed escape stays. Without -Plus so does a +, and without -Encoding
        so do escapes that are not UTF-8.")

maml_example("A value for a query"
  [['fish & chips' | ConvertTo-UrlEncoded]]
  [[fish%20%26%20chips]])
maml_example("For an older Japanese site, as .NET writes it"
  [[ConvertTo-UrlEncoded '東京 駅' -Encoding shift_jis -HttpUtility]]
  [[%93%8c%8b%9e+%89w]])
maml_cmdlet(ConvertTo-UrlEncoded PARAMETERS strings properties to writes_plus dotnet
  SYNOPSIS "Escapes text for use in a URL."
  TEXT "Writes %XX for all but ASCII letters, digits and !'()*-._~, as encodeURIComponent does.")

maml_example("Names and numbers"
  [['caf&eacute; &#x7A93; &check;' | ConvertFrom-HtmlEncoded]]
  [[café 窓 ✓]])
maml_example("As .NET, which knows fewer names"
  [[ConvertFrom-HtmlEncoded '&copy; &check;' -HttpUtility]]
  [[© &check;]])
maml_cmdlet(ConvertFrom-HtmlEncoded PARAMETERS strings properties dotnet
  SYNOPSIS "Decodes the character references of HTML."
  TEXT "Reads references as a browser does in text. The result is not safe to serve as HTML.

        For a link, in which &copy=2 must stay, use Convert-Escape -Pipeline html-decode:attribute.")

maml_example("Text for a page"
  [['<b>café</b>' | ConvertTo-HtmlEncoded]]
  [[&lt;b&gt;café&lt;/b&gt;]])
maml_example("As .NET, which also escapes Latin-1"
  [[ConvertTo-HtmlEncoded 'café' -HttpUtility]]
  [[caf&#233;]])
maml_cmdlet(ConvertTo-HtmlEncoded PARAMETERS strings properties dotnet
  SYNOPSIS "Escapes text for use in HTML."
  TEXT "Writes & < > \" and ' as references, which suits text and quoted attribute values.")

maml_example("A link copied from a page's source"
  [['?a=1&amp;q=%E7%AA%93+x' | Convert-Escape -Pipeline 'html-decode:attribute | url-decode:plus']]
  [[?a=1&q=窓 x]])
maml_example("Only the strings that are well formed"
  [['100%', '%41' | Convert-Escape -Pipeline url-decode:strict -ErrorAction SilentlyContinue]]
  [[A]])
maml_cmdlet(Convert-Escape PARAMETERS strings properties pipeline
  SYNOPSIS "Runs any escpipe pipeline on strings."
  TEXT "The pipeline is written as for the escpipe command, and its result must be text.

        A string that it rejects gives an error record with the stage, offset and cause, and the rest
        are still converted.")
