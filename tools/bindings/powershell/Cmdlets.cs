namespace Escpipe
{
    using System;
    using System.Collections;
    using System.Collections.Generic;
    using System.Linq;
    using System.Management.Automation;
    using System.Management.Automation.Language;
    using System.Text;
    using DotNet = System.Web.HttpUtility;

    /// Writes one result for each string or object, or else an error record.
    [OutputType(typeof(string), typeof(PSObject))]
    public abstract class StringCommand : Cmdlet, IDisposable
    {
        TextPipeline pipeline;
        Func<string, string> convert;

        // As string[], binding would turn null into "", and take longer than the conversion.
        [Parameter(Mandatory = true, Position = 0, ValueFromPipeline = true)]
        [AllowNull, AllowEmptyString, AllowEmptyCollection]
        public PSObject InputObject { get; set; }

        [Parameter, ValidateNotNullOrEmpty]
        public string[] Property { get; set; }

        public void Dispose()
        {
            if (pipeline != null) pipeline.Dispose();
        }

        /// The conversion that the parameters ask for. Throws ArgumentException if there is none.
        protected abstract Func<string, string> Prepare();

        protected Func<string, string> Open(string description)
        {
            pipeline = new TextPipeline(description);
            string charset = pipeline.OutputCharset ?? "UTF-8";
            if (charset == "UTF-8") return pipeline.Run;
            throw new ArgumentException(
                "a string cannot hold the " + charset + " that this pipeline writes; the escpipe command can write it to a file");
        }

        /// For a `dotnet` filter, which rejects nothing. But a lone surrogate has no UTF-8 in which to
        /// reach it, so such a string goes to the method that the filter imitates.
        protected Func<string, string> Open(string description, Func<string, string> original)
        {
            Func<string, string> imitation = Open(description);
            return text => HasLoneSurrogate(text) ? original(text) : imitation(text);
        }

        protected override void BeginProcessing()
        {
            try
            {
                convert = Prepare();
            }
            catch (ArgumentException failure)
            {
                ThrowTerminatingError(new ErrorRecord(failure, "InvalidArgument", ErrorCategory.InvalidArgument, null));
            }
        }

        protected override void ProcessRecord()
        {
            IEnumerable values = Values.Items(InputObject);
            if (values == null) WriteResult(InputObject);
            else foreach (object value in values) WriteResult(value);
        }

        void WriteResult(object value)
        {
            object result;
            try
            {
                result = Property == null || value == null ? ConvertText(value) : Values.CopyWith(value, Property, ConvertProperty);
            }
            catch (RejectedTextException failure)
            {
                object target = Property == null ? Values.Text(value) : value;
                WriteError(new ErrorRecord(failure, failure.Fault.ToString(), ErrorCategory.InvalidData, target));
                return;
            }
            catch (RejectedObjectException failure)
            {
                WriteError(new ErrorRecord(failure, failure.Id, ErrorCategory.InvalidType, value));
                return;
            }
            WriteObject(result);
        }

        object ConvertText(object value)
        {
            return value == null ? null : convert(Values.Text(value));
        }

        object ConvertProperty(object value)
        {
            IEnumerable values = Values.Items(value);
            return values == null ? ConvertText(value) : values.Cast<object>().Select(ConvertText).ToArray();
        }

        static bool HasLoneSurrogate(string text)
        {
            for (int index = 0; index < text.Length; ++index)
            {
                if (char.IsSurrogate(text[index]) && !char.IsSurrogatePair(text, index++)) return true;
            }
            return false;
        }
    }

    public abstract class CodecCommand : StringCommand
    {
        [Parameter]
        public SwitchParameter HttpUtility { get; set; }

        protected Func<string, string> OpenCodec(string filter, Func<string, string> original)
        {
            return HttpUtility ? Open(filter + ":dotnet", original) : Open(filter);
        }
    }

    public abstract class UrlCommand : CodecCommand
    {
        [Parameter, ValidateNotNullOrEmpty, AsLabel, ArgumentCompleter(typeof(CharsetCompleter))]
        public string Encoding { get; set; }

        /// HttpUtility always does so.
        [Parameter]
        public SwitchParameter Plus { get; set; }

        protected Func<string, string> OpenUrlCodec(string filter, string plusOption, Func<string, Encoding, string> original)
        {
            if (!HttpUtility)
            {
                var options = new List<string>();
                if (Plus) options.Add(plusOption);
                if (Encoding != null) options.Add("charset=" + Charsets.Checked(Encoding));
                return Open(options.Count == 0 ? filter : filter + ":" + string.Join(",", options));
            }

            Encoding encoding = Charsets.ForHttpUtility(Encoding ?? "utf-8");
            Func<string, string> inEncoding = text => original(text, encoding);
            // The library has .NET's tables for these three. The rest differ from the web's.
            switch (encoding.CodePage)
            {
                case 65001: return Open(filter + ":dotnet", inEncoding);
                case 932: return Open(filter + ":dotnet,charset=shift_jis", inEncoding);
                case 51932: return Open(filter + ":dotnet,charset=euc-jp", inEncoding);
                default: return inEncoding;
            }
        }
    }

    [Cmdlet(VerbsData.ConvertFrom, "UrlEncoded")]
    public sealed class ConvertFromUrlEncodedCommand : UrlCommand
    {
        protected override Func<string, string> Prepare() { return OpenUrlCodec("url-decode", "plus", DotNet.UrlDecode); }
    }

    [Cmdlet(VerbsData.ConvertTo, "UrlEncoded")]
    public sealed class ConvertToUrlEncodedCommand : UrlCommand
    {
        protected override Func<string, string> Prepare() { return OpenUrlCodec("url-encode", "set=form", DotNet.UrlEncode); }
    }

    [Cmdlet(VerbsData.ConvertFrom, "HtmlEncoded")]
    public sealed class ConvertFromHtmlEncodedCommand : CodecCommand
    {
        protected override Func<string, string> Prepare() { return OpenCodec("html-decode", DotNet.HtmlDecode); }
    }

    [Cmdlet(VerbsData.ConvertTo, "HtmlEncoded")]
    public sealed class ConvertToHtmlEncodedCommand : CodecCommand
    {
        protected override Func<string, string> Prepare() { return OpenCodec("html-encode", DotNet.HtmlEncode); }
    }

    [Cmdlet(VerbsData.Convert, "Escape")]
    public sealed class ConvertEscapeCommand : StringCommand
    {
        [Parameter(Mandatory = true), ArgumentCompleter(typeof(FilterCompleter))]
        public string Pipeline { get; set; }

        protected override Func<string, string> Prepare() { return Open(Pipeline); }
    }

    /// Completes the name of a pipeline's last filter.
    public sealed class FilterCompleter : IArgumentCompleter
    {
        public IEnumerable<CompletionResult> CompleteArgument(
            string command, string parameter, string word, CommandAst syntax, IDictionary bound)
        {
            string typed = word.Trim('\'', '"');
            string start = typed.Substring(typed.LastIndexOf('|') + 1).TrimStart();
            string before = typed.Substring(0, typed.Length - start.Length);
            return Native.Names(Native.escpipe_filter_name)
                .Where(name => name.StartsWith(start, StringComparison.OrdinalIgnoreCase))
                .Select(name => new CompletionResult(
                    before == "" ? name : "'" + CodeGeneration.EscapeSingleQuotedStringContent(before + name) + "'",
                    name, CompletionResultType.ParameterValue, name));
        }
    }
}
