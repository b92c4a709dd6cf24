// What -Encoding accepts, and what it means.
namespace Escpipe
{
    using System;
    using System.Collections;
    using System.Collections.Generic;
    using System.Linq;
    using System.Management.Automation;
    using System.Management.Automation.Language;
    using System.Text;

    static class Charsets
    {
        public const string Auto = "auto";

        public static IEnumerable<string> Names()
        {
            return Native.Names(Native.escpipe_charset_name).Select(name => name.ToLowerInvariant());
        }

        /// The label, unless the library would read a part of it as another option or stage.
        public static string Checked(string label)
        {
            if (label.IndexOfAny(new[] { ',', '|' }) < 0) return label;
            throw new ArgumentException("unknown charset '" + label + "'");
        }

        /// .NET's meaning of a label comes first: to it, latin1 is not windows-1252.
        public static Encoding ForHttpUtility(string label)
        {
            if (Auto.Equals(label, StringComparison.OrdinalIgnoreCase))
            {
                throw new ArgumentException("HttpUtility cannot guess a charset: name one, or leave out -HttpUtility");
            }
            try
            {
                return Encoding.GetEncoding(label);
            }
            catch (ArgumentException)
            {
                using (var pipeline = new TextPipeline("transcode:to=" + Checked(label)))
                {
                    return Encoding.GetEncoding(pipeline.OutputCharset);
                }
            }
        }
    }

    public sealed class CharsetCompleter : IArgumentCompleter
    {
        public IEnumerable<CompletionResult> CompleteArgument(
            string command, string parameter, string word, CommandAst syntax, IDictionary bound)
        {
            bool guesses = command == "ConvertFrom-UrlEncoded" && !bound.Contains("HttpUtility");
            string start = word.Trim('\'', '"');
            return Charsets.Names()
                .Concat(guesses ? new[] { Charsets.Auto } : new string[0])
                .Where(name => name.StartsWith(start, StringComparison.OrdinalIgnoreCase))
                .Select(name => new CompletionResult(name, name, CompletionResultType.ParameterValue, name));
        }
    }

    /// Lets -Encoding take an Encoding or a code page's number, as that of Get-Content does.
    sealed class AsLabelAttribute : ArgumentTransformationAttribute
    {
        public override object Transform(EngineIntrinsics engine, object argument)
        {
            object value = Values.Unwrapped(argument);
            if (value is int) value = Encoding.GetEncoding((int)value);
            return value is Encoding ? ((Encoding)value).WebName : argument;
        }
    }
}
