#include "llm/chat/question.h"

#include "llm/prompt/tokens.h"

/* What a chat template puts around two messages. */
enum { TEMPLATE_TOKENS = 24 };

void question_free(struct question *question)
{
    cJSON_Delete(question->answer);
    g_ptr_array_unref(question->subjects);
    g_free(question->task);
    g_free(question->label);
    g_free(question->failure);
    g_free(question);
}

int question_tokens(const struct question *question)
{
    return tokens_in(question->system) + tokens_in(question->listing) + tokens_in(question->task) +
           TEMPLATE_TOKENS;
}

void question_fail(struct question *question, enum question_fault fault, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    g_free(question->failure);
    question->failure = g_strdup_vprintf(format, arguments);
    question->fault = fault;
    va_end(arguments);
}
